import type { OpenAPIHono } from "@hono/zod-openapi";
import type { Clock } from "../core/clock.ts";
import type { Log } from "../core/log.ts";
import type { Random } from "../core/random.ts";
import type { CatalogApi, FleetLink, RecoveryApi } from "../protocol/fleet-api.ts";
import type { Database } from "./database/schema.ts";
import { createHttpApi } from "./http.ts";
import { Players } from "./identity/players.ts";
import { addIdentityRoutes } from "./identity/routes.ts";
import { Checkpoints } from "./saves/checkpoints.ts";
import { Recovery } from "./saves/recovery.ts";
import { Directory } from "./seating/directory.ts";
import { Reservations } from "./seating/reservations.ts";
import { addSeatingRoutes } from "./seating/routes.ts";
import { Seating } from "./seating/seating.ts";
import { TicketIssuer } from "./seating/tickets.ts";
import { loadSecret } from "./secrets.ts";

export interface CatalogOptions {
  readonly db: Database;
  readonly fleet: FleetLink;
  readonly clock: Clock;
  readonly random: Random;
  readonly log: Log;
}

export interface Catalog {
  /** For servers. */
  readonly api: CatalogApi;
  /** For the fleet. */
  readonly recovery: RecoveryApi;
  /** For players. */
  readonly http: OpenAPIHono;
  /** What workers check tickets against. */
  readonly ticketKey: string;
}

export async function openCatalog({ db, fleet, clock, random, log }: CatalogOptions): Promise<Catalog> {
  const players = new Players(db, clock, random);
  const directory = new Directory(db);
  const tickets = new TicketIssuer(await loadSecret(db, "tickets", random), clock, random);
  const reservations = new Reservations(await loadSecret(db, "reservations", random), random);
  const seating = new Seating({ fleet, directory, reservations, tickets, random, log });
  const checkpoints = new Checkpoints(db, clock);
  const recovery = new Recovery(db, log);
  await recovery.clearLastRun();

  const http = createHttpApi(log);
  addIdentityRoutes(http, players);
  addSeatingRoutes(http, players, seating);

  return {
    http,
    recovery,
    ticketKey: tickets.publicKey,
    api: {
      identify: (token) => players.identify(token),
      reserve: async (gameId, placeId) => reservations.create(gameId, placeId),
      teleport: (teleport) => seating.teleport(teleport),
      seatEnded: (seat) => directory.release([seat]),
      serverClosing: (serverId) => directory.markClosing(serverId),
      writeCheckpoints: (writes) => checkpoints.write(writes),
      serverClosed: (serverId, quarantineReason) =>
        quarantineReason === undefined
          ? directory.remove(serverId)
          : recovery.quarantineCopy(serverId, quarantineReason),
    },
  };
}
