import { type Cancel, withDeadline } from "../core/clock.ts";
import { messageOf, PlayhallError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import type { Log } from "../core/log.ts";
import { Emitter } from "../core/signal.ts";
import type { Link } from "../net/link.ts";
import type { Arrival, SeatOffer, SeatRef, ServerSpec } from "../protocol/fleet-api.ts";
import type { End, Hello, Message } from "../protocol/notes.ts";
import type { Identity } from "../protocol/player-api.ts";
import type { Closing } from "./api.ts";
import { Broadcast } from "./broadcast.ts";
import { CloseHandlers } from "./close-handlers.ts";
import type { Connection } from "./connection.ts";
import type { RunnablePlace, ServerContext } from "./context.ts";
import { assertPlaceDefinition, type PlaceDefinition } from "./define-place.ts";
import { Messages } from "./messages.ts";
import { Roster } from "./roster.ts";
import { createScriptApi } from "./script-api.ts";
import { ScriptErrors } from "./script-errors.ts";
import type { Seat } from "./seat.ts";
import type { Tickable } from "./ticker.ts";
import { Timers, timerGlobals } from "./timers.ts";
import { Travel } from "./travel.ts";

const closedEnd: End = { reason: "closed", message: "The server closed" };
const stoppedEnd: End = { reason: "stopped", message: "The server was stopped" };

/** One running copy of a place: its life from setup to close, and its tick. */
export class RunningServer implements Tickable {
  readonly #spec: ServerSpec;
  readonly #place: RunnablePlace;
  readonly #context: ServerContext;
  readonly #log: Log;
  readonly #errors: ScriptErrors;
  readonly #timers: Timers;
  readonly #definition: PlaceDefinition;
  readonly #broadcast: Broadcast;
  readonly #messages: Messages;
  readonly #roster: Roster;
  readonly #ticked: Emitter<[number]>;
  readonly #closeHandlers = new CloseHandlers();
  #status: "starting" | "open" | "closing" | "closed" = "starting";
  #isSetUp = false;
  #closed: Promise<void> | undefined;
  #cancelEmptyTimeout: Cancel | undefined;

  /** Evaluates the place's script. @throws `start-failed` */
  constructor(spec: ServerSpec, place: RunnablePlace, context: ServerContext) {
    const { clock } = context;
    this.#spec = spec;
    this.#place = place;
    this.#context = context;
    this.#log = context.log.child({ game: spec.gameId, place: spec.placeId, server: spec.id });
    this.#errors = new ScriptErrors(clock, this.#log, place.explain);
    this.#timers = new Timers(clock, this.#errors.reporter("A timer"));
    this.#definition = this.#evaluate();
    this.#ticked = new Emitter(this.#errors.reporter("A ticked handler"), this.#wake);
    this.#broadcast = new Broadcast(place, this.#definition.contract.state, clock, this.#wake);
    this.#messages = new Messages(this.#definition.contract, this.#errors);
    this.#roster = new Roster({
      place,
      clock,
      errors: this.#errors,
      broadcast: this.#broadcast,
      byPromiseOnly: context.fleet !== undefined,
      message: (seat, message, connection) => this.#dispatch(seat, message, connection),
      seatEnded: (seat) => this.#seatEnded(seat),
    });
  }

  /** Runs the place's setup. Rejects with `start-failed`, and the server then closes. */
  async start(): Promise<void> {
    try {
      await withDeadline(this.#context.clock, limits.setupSeconds, this.#setUp(), () => {
        throw new PlayhallError("timed-out", `setup did not finish within ${limits.setupSeconds} s`);
      });
    } catch (thrown) {
      void this.close("setup-failed");
      throw this.#startFailure("setup", thrown);
    }
    this.#isSetUp = true;
    this.#wake();
    if (this.#status !== "starting") return;
    this.#status = "open";
    this.#log.debug({}, "Server started");
    // Its first players are still on their way, however short the empty timeout is.
    this.#closeIfStillEmptyAfter(limits.arrivalSeconds);
  }

  /** @throws `server-closed` or `server-full` */
  expect(offers: readonly SeatOffer[], arrival: Arrival | undefined): void {
    this.#requireOpen();
    this.#roster.promise(offers, arrival);
    this.#cancelEmptyTimeout?.();
  }

  holds(seat: SeatRef): boolean {
    return this.#status === "open" && this.#roster.holds(seat);
  }

  evict(seats: readonly SeatRef[], placeId: string | undefined): void {
    for (const seat of seats) this.#roster.evict(seat, placeId);
  }

  /** @throws `server-closed`, `server-full`, `seat-lost` or `replaced`, and then leaves `link` to the caller. */
  admit(player: Identity, hello: Hello, link: Link): void {
    this.#requireOpen();
    this.#roster.admit(player, hello, link);
    // A joiner should not wait for the tick, and everyone else must stay level with what the joiner saw.
    this.#broadcast.flush();
  }

  tick(count: number): boolean {
    const dt = 1 / this.#place.tickRate;
    for (let tick = 0; tick < count; tick++) this.#ticked.emit(dt);
    const upToDate = this.#broadcast.flush();
    return this.#ticked.hasHandlers || !upToDate;
  }

  /** Never rejects. Closing again gives the same promise. */
  close(reason: Closing["reason"]): Promise<void> {
    this.#closed ??= this.#close(reason);
    return this.#closed;
  }

  #evaluate(): PlaceDefinition {
    try {
      const exported = this.#place.evaluate(timerGlobals(this.#timers));
      assertPlaceDefinition(exported);
      return exported;
    } catch (thrown) {
      this.#timers.stop();
      throw this.#startFailure("server.ts", thrown);
    }
  }

  async #setUp(): Promise<void> {
    await this.#definition.setup?.(
      createScriptApi({
        spec: this.#spec,
        place: this.#place,
        contract: this.#definition.contract,
        tracker: this.#broadcast.tracker,
        roster: this.#roster,
        messages: this.#messages,
        travel: new Travel(this.#spec, this.#place, this.#context, this.#roster),
        timers: this.#timers,
        ticked: this.#ticked,
        closeHandlers: this.#closeHandlers,
        close: () => this.close("requested"),
      }),
    );
  }

  #startFailure(culprit: string, thrown: unknown): PlayhallError {
    this.#errors.report(culprit, thrown);
    return new PlayhallError(
      "start-failed",
      `The place "${this.#place.id}" failed to start; the log says why`,
    );
  }

  #requireOpen(): void {
    if (this.#status !== "open") throw new PlayhallError("server-closed", closedEnd.message);
  }

  readonly #wake = (): void => {
    if (this.#isSetUp && this.#status !== "closed") this.#context.ticker.add(this, this.#place.tickRate);
  };

  #dispatch(seat: Seat, message: Message, connection: Connection): void {
    this.#messages.dispatch(seat.player, message, connection, () => {
      if (message.id !== undefined) this.#broadcast.flushEarly(connection);
    });
  }

  #seatEnded({ seatId, playerId }: SeatRef): void {
    const { fleet, catalog } = this.#context;
    if (!fleet || this.#status === "closed") return;
    void this.#tell(catalog.seatEnded({ seatId, playerId }));
    if (this.#roster.size === 0) this.#closeIfStillEmptyAfter(fleet.emptyTimeout);
  }

  #closeIfStillEmptyAfter(seconds: number): void {
    if (!this.#context.fleet || this.#status !== "open") return;
    this.#cancelEmptyTimeout?.();
    this.#cancelEmptyTimeout = this.#context.clock.after(seconds, () => void this.close("empty"));
  }

  async #close(reason: Closing["reason"]): Promise<void> {
    const { clock, ticker, catalog } = this.#context;
    this.#status = "closing";
    this.#cancelEmptyTimeout?.();
    void this.#tell(catalog.serverClosing(this.#spec.id));
    this.#roster.withdrawPromises();
    // The handler that asked for this finishes first.
    await Promise.resolve();

    const late = await this.#closeHandlers.run(
      { reason },
      clock,
      this.#errors.reporter("An onClose handler"),
    );
    if (late.length > 0) {
      const handlers = late.map((origin) => this.#place.explain(origin));
      this.#log.error(
        { stack: handlers.join("\n") },
        `onClose did not finish within ${limits.closeSeconds} s`,
      );
    }

    this.#status = "closed";
    ticker.remove(this, this.#place.tickRate);
    this.#roster.endAll(reason === "fleet-stopping" ? stoppedEnd : closedEnd);
    this.#timers.stop();
    this.#log.debug({ reason }, "Server closed");
    await this.#tell(catalog.serverClosed(this.#spec.id));
  }

  /** The catalog checks with the server before it relies on a seat, so a lost report misleads nobody. */
  #tell(report: Promise<void>): Promise<void> {
    return report.catch((error) =>
      this.#log.warn({ error: messageOf(error) }, "A report to the catalog failed"),
    );
  }
}
