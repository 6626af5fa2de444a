import { TicketChecker } from "../../catalog/seating/tickets.ts";
import type { Clock } from "../../core/clock.ts";
import { PlayhallError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Link } from "../../net/link.ts";
import type {
  Arrival,
  CatalogApi,
  SeatOffer,
  SeatRef,
  ServerControl,
  ServerSpec,
} from "../../protocol/fleet-api.ts";
import type { RunnablePlace, ServerContext } from "../../server/context.ts";
import { RunningServer } from "../../server/running-server.ts";
import { Ticker } from "../../server/ticker.ts";
import { Doorway } from "./doorway.ts";

/** What a fleet asks of a worker, in its own process or not. */
export interface WorkerControl extends ServerControl {
  /** Closes every server, and resolves when their `onClose` handlers have finished or run out of time. */
  stop(): Promise<void>;
}

/** What differs under a fleet. Under `serve` there is none of it. */
export interface FleetRules {
  readonly emptyTimeout: number;
  readonly ticketKey: string;
}

export interface WorkerOptions {
  readonly places: readonly RunnablePlace[];
  readonly fleet: FleetRules | undefined;
  readonly catalog: CatalogApi;
  readonly clock: Clock;
  readonly log: Log;
}

interface Entry {
  readonly server: RunningServer;
  readonly started: Promise<void>;
}

/** Runs many servers side by side. */
export class Worker implements WorkerControl {
  readonly #places: readonly RunnablePlace[];
  readonly #context: ServerContext;
  readonly #doorway: Doorway;
  readonly #servers = new Map<string, Entry>();
  #isStopping = false;

  constructor({ places, fleet, catalog, clock, log }: WorkerOptions) {
    const serverClosed = (serverId: string): Promise<void> => {
      this.#servers.delete(serverId);
      return catalog.serverClosed(serverId);
    };
    this.#places = places;
    this.#context = { clock, log, fleet, ticker: new Ticker(clock), catalog: { ...catalog, serverClosed } };
    this.#doorway = new Doorway(clock, catalog, fleet && new TicketChecker(fleet.ticketKey, clock));
  }

  async start(spec: ServerSpec): Promise<void> {
    await (this.#servers.get(spec.id) ?? this.#launch(spec)).started;
  }

  async expect(serverId: string, offers: readonly SeatOffer[], arrival?: Arrival): Promise<void> {
    this.#find(serverId).expect(offers, arrival);
  }

  async holds(serverId: string, seat: SeatRef): Promise<boolean> {
    return this.#servers.get(serverId)?.server.holds(seat) ?? false;
  }

  async evict(serverId: string, seats: readonly SeatRef[], placeId?: string): Promise<void> {
    this.#servers.get(serverId)?.server.evict(seats, placeId);
  }

  accept(serverId: string, link: Link): void {
    this.#doorway.accept(serverId, link, (player, hello) => this.#find(serverId).admit(player, hello, link));
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    const closings = Array.from(this.#servers.values(), async ({ server, started }) => {
      // A setup that is still running may yet add its `onClose` handlers.
      await started.catch(() => {});
      await server.close("fleet-stopping");
    });
    await Promise.all(closings);
  }

  #launch(spec: ServerSpec): Entry {
    try {
      const place = this.#places.find(({ id, gameId }) => id === spec.placeId && gameId === spec.gameId);
      if (!place)
        throw new PlayhallError(
          "missing-place",
          `The game "${spec.gameId}" lacks the place "${spec.placeId}"`,
        );
      if (this.#isStopping) throw new PlayhallError("server-closed", "The fleet is stopping");
      const server = new RunningServer(spec, place, this.#context);
      const entry = { server, started: server.start() };
      this.#servers.set(spec.id, entry);
      return entry;
    } catch (error) {
      // Every start ends in this report, whether or not a server came of it.
      this.#context.catalog.serverClosed(spec.id).catch(() => {});
      throw error;
    }
  }

  #find(serverId: string): RunningServer {
    const entry = this.#servers.get(serverId);
    if (!entry) throw new PlayhallError("server-closed", "The server closed");
    return entry.server;
  }
}
