import type { Random } from "../core/random.ts";
import type { Database } from "./database/schema.ts";

/** The 32 secret bytes kept under `name`. The first catalog to ask makes them. */
export async function loadSecret(db: Database, name: string, random: Random): Promise<Uint8Array> {
  await db
    .insertInto("secrets")
    .values({ name, value: Buffer.from(random.bytes(32)).toString("base64url") })
    .onConflict((conflict) => conflict.column("name").doNothing())
    .execute();
  const { value } = await db
    .selectFrom("secrets")
    .select("value")
    .where("name", "=", name)
    .executeTakeFirstOrThrow();
  return Buffer.from(value, "base64url");
}
