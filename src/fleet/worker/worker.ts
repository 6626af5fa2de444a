import { TicketChecker } from "../../catalog/seating/tickets.ts";
import type { Clock } from "../../core/clock.ts";
import { messageOf, PlayhallError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Random } from "../../core/random.ts";
import type { Link } from "../../net/link.ts";
import type {
  Arrival,
  CatalogApi,
  CheckpointWrite,
  SeatControl,
  SeatOffer,
  SeatRef,
  ServerSpec,
} from "../../protocol/fleet-api.ts";
import { evaluatePlace } from "../../server/blueprint.ts";
import type { RunnablePlace, ServerContext } from "../../server/context.ts";
import { CheckpointQueue } from "../../server/durable/checkpoint-queue.ts";
import { type Restore, RunningServer } from "../../server/running-server.ts";
import { Ticker } from "../../server/ticker.ts";
import { WholeContracts } from "../../server/whole-contract.ts";
import { Doorway } from "./doorway.ts";

/** What a fleet asks of a worker, in its own process or not. */
export interface WorkerControl extends SeatControl {
  /** Resolves once the server is open. A restore rejects with `unloadable` where trying again would not help. */
  start(server: ServerSpec, restore?: Restore): Promise<{ isDurable: boolean }>;
  /** Suspends a durable server at a tick boundary, and resolves once it is saved. */
  move(serverId: string): Promise<void>;
  /** Resolves once a server that was moved here is playing again. */
  attended(serverId: string): Promise<void>;
  /** Stops one server as `stop` would. */
  dismiss(serverId: string): Promise<void>;
  /** Suspends every durable server and closes the others, and resolves when all have ended. */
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
  readonly resumeTimeout: number;
  readonly catalog: CatalogApi;
  readonly clock: Clock;
  readonly random: Random;
  readonly log: Log;
  readonly runAs: ServerContext["runAs"];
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

  constructor({ places, catalog, ...shared }: WorkerOptions) {
    const { fleet, clock } = shared;
    const serverClosed: CatalogApi["serverClosed"] = (serverId, quarantineReason) => {
      this.#servers.delete(serverId);
      return catalog.serverClosed(serverId, quarantineReason);
    };
    this.#places = places;
    this.#context = {
      ...shared,
      ticker: new Ticker(clock),
      contracts: new WholeContracts(),
      checkpoints: new CheckpointQueue(catalog),
      catalog: { ...catalog, serverClosed },
    };
    this.#doorway = new Doorway(clock, catalog, fleet && new TicketChecker(fleet.ticketKey, clock));
  }

  async start(spec: ServerSpec, restore?: Restore): Promise<{ isDurable: boolean }> {
    const { server, started } = this.#servers.get(spec.id) ?? this.#launch(spec, restore);
    await started;
    return { isDurable: server.isDurable };
  }

  async move(serverId: string): Promise<void> {
    await this.#find(serverId).move();
  }

  async attended(serverId: string): Promise<void> {
    await this.#servers.get(serverId)?.server.attended;
  }

  async expect(serverId: string, offers: readonly SeatOffer[], arrival?: Arrival): Promise<void> {
    this.#find(serverId).expect(offers, arrival);
  }

  async holds(serverId: string, seat: SeatRef): Promise<boolean> {
    return this.#servers.get(serverId)?.server.holds(seat) ?? false;
  }

  async evict(serverId: string, seats: readonly SeatRef[], placeId?: string): Promise<string[]> {
    return this.#servers.get(serverId)?.server.evict(seats, placeId) ?? [];
  }

  async giveUp(serverId: string, playerId: string, clientKey: string): Promise<void> {
    this.#servers.get(serverId)?.server.giveUp(playerId, clientKey);
  }

  accept(serverId: string, link: Link): void {
    this.#doorway.accept(serverId, link, (player, hello) => {
      // It may have moved since the client was given directions, so the client should ask again.
      const entry = this.#servers.get(serverId);
      if (!entry) throw new PlayhallError("unreachable", "The server is no longer here");
      entry.server.admit(player, hello, link);
    });
  }

  async dismiss(serverId: string): Promise<void> {
    const entry = this.#servers.get(serverId);
    // A setup that is still running may yet add its `onClose` handlers.
    await entry?.started.catch(() => {});
    await entry?.server.stop();
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await Promise.all(Array.from(this.#servers.keys(), (serverId) => this.dismiss(serverId)));
  }

  /** Checkpoints of every durable server but the culprit, taken from inside the culprit's endless loop. */
  rescue(culprit: string | undefined): CheckpointWrite[] {
    return [...this.#servers].flatMap(([serverId, { server }]) => {
      try {
        return (serverId !== culprit && server.rescue()) || [];
      } catch {
        // Its last checkpoint stands.
        return [];
      }
    });
  }

  #launch(spec: ServerSpec, restore: Restore | undefined): Entry {
    const place = this.#places.find(({ id, gameId }) => id === spec.placeId && gameId === spec.gameId);
    if (!place)
      throw new PlayhallError("missing-place", `The game "${spec.gameId}" lacks the place "${spec.placeId}"`);
    if (this.#isStopping) throw new PlayhallError("unreachable", "The fleet is stopping");
    try {
      const server = new RunningServer(evaluatePlace(spec, place, this.#context), restore, () =>
        this.#servers.delete(spec.id),
      );
      const entry = { server, started: server.start() };
      this.#servers.set(spec.id, entry);
      return entry;
    } catch (error) {
      throw restore ? new PlayhallError("unloadable", messageOf(error)) : error;
    }
  }

  #find(serverId: string): RunningServer {
    const entry = this.#servers.get(serverId);
    if (!entry) throw new PlayhallError("server-closed", "The server closed");
    return entry.server;
  }
}
