import { crc32 } from "node:zlib";
import type { Clock } from "../../core/clock.ts";
import type { CheckpointWrite } from "../../protocol/fleet-api.ts";
import type { CheckpointRow, Database } from "../database/schema.ts";
import { commitToDisk } from "../database/sqlite.ts";

// Few sizes of statement are then prepared, and none has more parameters than a database takes.
const rowsPerStatement = 50;

function checksumOf({ body, sequence }: Pick<CheckpointRow, "body" | "sequence">): number {
  return crc32(body, sequence >>> 0);
}

export function isIntact(row: CheckpointRow): boolean {
  return typeof row.body === "string" && checksumOf(row) === row.checksum;
}

/** A save's checkpoints, the latest first. */
export function readCheckpoints(db: Database, saveId: string): Promise<CheckpointRow[]> {
  return db
    .selectFrom("checkpoints")
    .selectAll()
    .where("save_id", "=", saveId)
    .orderBy("sequence", "desc")
    .execute();
}

/** Writes checkpoints, and refuses those of any copy of a server but the latest. */
export class Checkpoints {
  readonly #db: Database;
  readonly #clock: Clock;

  constructor(db: Database, clock: Clock) {
    this.#db = db;
    this.#clock = clock;
  }

  /** One transaction. Resolves to the `saveId`s that were refused. */
  write(writes: readonly CheckpointWrite[]): Promise<string[]> {
    const work = async (db: Database): Promise<string[]> => {
      const refused: string[] = [];
      for (let start = 0; start < writes.length; start += rowsPerStatement) {
        refused.push(...(await this.#writeSome(db, writes.slice(start, start + rowsPerStatement))));
      }
      return refused;
    };
    return writes.some((write) => write.mustSync)
      ? commitToDisk(this.#db, work)
      : this.#db.transaction().execute(work);
  }

  async #writeSome(db: Database, writes: readonly CheckpointWrite[]): Promise<string[]> {
    const servers = await db
      .selectFrom("servers")
      .select(["save_id", "epoch"])
      .where(
        "save_id",
        "in",
        writes.map((write) => write.saveId),
      )
      .where("status", "!=", "quarantined")
      .execute();
    const epochs = new Map(servers.map((server) => [server.save_id, server.epoch]));
    const isLatest = ({ saveId, epoch }: CheckpointWrite): boolean => epochs.get(saveId) === epoch;
    const accepted = writes.filter(isLatest);
    if (accepted.length > 0) await this.#upsert(db, accepted);
    for (const { saveId, sequence } of accepted.filter((write) => write.releasesEffect)) {
      await db
        .updateTable("servers")
        .set({ floor_sequence: sequence })
        .where("save_id", "=", saveId)
        .execute();
    }
    return writes.filter((write) => !isLatest(write)).map((write) => write.saveId);
  }

  async #upsert(db: Database, writes: readonly CheckpointWrite[]): Promise<void> {
    const saved_at = Math.floor(this.#clock.epochTime());
    const rows = writes.map(({ saveId, sequence, body }) => ({
      save_id: saveId,
      slot: sequence % 2,
      sequence,
      checksum: checksumOf({ body, sequence }),
      saved_at,
      body,
    }));
    await db
      .insertInto("checkpoints")
      .values(rows)
      .onConflict((conflict) =>
        conflict.columns(["save_id", "slot"]).doUpdateSet(({ ref }) => ({
          sequence: ref("excluded.sequence"),
          checksum: ref("excluded.checksum"),
          saved_at: ref("excluded.saved_at"),
          body: ref("excluded.body"),
        })),
      )
      .execute();
  }
}
