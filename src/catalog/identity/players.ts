import type { Clock } from "../../core/clock.ts";
import { PlayhallError } from "../../core/errors.ts";
import { limits } from "../../core/limits.ts";
import { type Random, randomHex } from "../../core/random.ts";
import type { Identity, SignIn } from "../../protocol/player-api.ts";
import type { Database } from "../database/schema.ts";
import { hashToken } from "./token-hash.ts";

/** Who players are, and the tokens that prove it. */
export class Players {
  readonly #db: Database;
  readonly #clock: Clock;
  readonly #random: Random;

  constructor(db: Database, clock: Clock, random: Random) {
    this.#db = db;
    this.#clock = clock;
    this.#random = random;
  }

  /** Rejects with `bad-request`. */
  async signInAsGuest(name = "Guest"): Promise<SignIn> {
    const player = { id: randomHex(this.#random, 8), name: cleanName(name) };
    const token = randomHex(this.#random, 24);
    const created_at = Math.floor(this.#clock.epochTime());
    await this.#db.transaction().execute(async (db) => {
      await db
        .insertInto("players")
        .values({ ...player, created_at })
        .execute();
      await db
        .insertInto("tokens")
        .values({ hash: hashToken(token), player_id: player.id, created_at })
        .execute();
    });
    return { player, token };
  }

  /** Rejects with `signed-out`. */
  async identify(token: string): Promise<Identity> {
    const row = await this.#db
      .selectFrom("tokens")
      .innerJoin("players", "players.id", "tokens.player_id")
      .select(["players.id", "players.name"])
      .where("tokens.hash", "=", hashToken(token))
      .executeTakeFirst();
    if (!row) throw new PlayhallError("signed-out", "The token is not known here; sign in again");
    return { id: row.id, name: row.name };
  }

  /** Servers that the player is already on keep the old name. Rejects with `bad-request`. */
  async rename(id: string, requested: string): Promise<Identity> {
    const name = cleanName(requested);
    await this.#db.updateTable("players").set({ name }).where("id", "=", id).execute();
    return { id, name };
  }
}

// Control characters, halves of surrogate pairs, line breaks, and the marks that reverse the text after them.
const unprintable = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/u;

function cleanName(requested: string): string {
  const name = requested.trim();
  const length = [...name].length;
  if (length === 0 || length > limits.nameCharacters) {
    throw new PlayhallError(
      "bad-request",
      `A name has 1 to ${limits.nameCharacters} characters, not ${length}`,
    );
  }
  if (unprintable.test(name)) throw new PlayhallError("bad-request", "A name cannot hold control characters");
  return name;
}
