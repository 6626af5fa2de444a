import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import type { Readable } from "node:stream";
import { type Clock, withDeadline } from "../../core/clock.ts";
import { defer } from "../../core/deferred.ts";
import { PlayhallError } from "../../core/errors.ts";
import { limits } from "../../core/limits.ts";
import type { Log } from "../../core/log.ts";
import type { Upgrade } from "../../listeners/websocket.ts";
import type {
  Arrival,
  CatalogApi,
  CheckpointWrite,
  SeatOffer,
  SeatRef,
  ServerSpec,
} from "../../protocol/fleet-api.ts";
import type { Restore } from "../../server/running-server.ts";
import { heapFlags, type LastWords, lastWordsFd, readLastWords } from "../watchdog/last-words.ts";
import type { WorkerControl } from "../worker/worker.ts";
import type { Loss, OnLost } from "../worker-pool.ts";
import { Calls } from "./calls.ts";
import { HandOffQueue } from "./hand-off-queue.ts";
import { type FromWorker, megabyte, type ToWorker, type WorkerSetup } from "./ipc.ts";

export interface SpawnOptions {
  readonly setup: WorkerSetup;
  readonly catalog: CatalogApi;
  readonly clock: Clock;
  readonly log: Log;
  readonly onLost: OnLost<WorkerProcess>;
}

const stopSeconds =
  limits.quietSeconds + limits.closeSeconds + limits.saveSeconds + limits.workerReplySeconds;

const causes = {
  stall: "a script did not return",
  memory: "it ran out of memory",
  exit: "a script called process.exit",
};

function lossOf(
  lastWords: LastWords<CheckpointWrite[]> | undefined,
  code: number | null,
  signal: string | null,
): Loss {
  if (!lastWords) return { cause: signal ?? `exit code ${code}`, wasKilled: signal === "SIGKILL" };
  const { cause, serverId, stack, rescued } = lastWords;
  return { cause: causes[cause], wasKilled: false, culprit: serverId, stack, rescued };
}

/** The fleet's handle on a worker in a process of its own. No call to it waits without a deadline. */
export class WorkerProcess implements WorkerControl {
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #child: ChildProcess;
  readonly #calls: Calls<WorkerControl>;
  readonly #sockets: HandOffQueue;
  readonly #ready = defer();
  readonly #exit = defer();
  #onLost: OnLost<WorkerProcess> | undefined;

  /** Resolves once the worker has loaded every script. Rejects with `invalid-game` or `start-failed`. */
  static async spawn(options: SpawnOptions): Promise<WorkerProcess> {
    const worker = new WorkerProcess(options);
    try {
      await worker.#within(limits.workerStartSeconds, "start", worker.#ready.promise);
    } catch (error) {
      worker.#child.kill("SIGKILL");
      throw error;
    }
    worker.#onLost = options.onLost;
    return worker;
  }

  private constructor({ setup, catalog, clock, log }: SpawnOptions) {
    this.#clock = clock;
    this.#log = log;
    this.#calls = new Calls(catalog, (message) => this.#send(message));
    this.#sockets = new HandOffQueue(clock, (handOff, socket) => this.#send(handOff, socket));
    this.#child = fork(new URL("worker-main.js", import.meta.url), {
      // Unlike JSON, this keeps `undefined` in a list of arguments.
      serialization: "advanced",
      stdio: ["ignore", "inherit", "inherit", "ipc", "pipe"],
      execArgv: [...process.execArgv, ...heapFlags(setup.settings.workerMemory * megabyte)],
    });
    const lastWords = readLastWords<CheckpointWrite[]>(this.#child.stdio[lastWordsFd] as Readable);
    this.#child.on("message", (message: FromWorker) => this.#receive(message));
    this.#child.on("error", (error) => this.#ended({ cause: error.message, wasKilled: true }));
    this.#child.on("close", (code, signal) => this.#ended(lossOf(lastWords(), code, signal)));
    this.#send({ kind: "setup", setup });
  }

  start(server: ServerSpec, restore?: Restore): Promise<{ isDurable: boolean }> {
    const seconds = limits.setupSeconds + limits.workerReplySeconds;
    return this.#within(seconds, "start a server", this.#calls.call("start", server, restore));
  }

  move(serverId: string): Promise<void> {
    return this.#within(stopSeconds, "save a server", this.#calls.call("move", serverId));
  }

  attended(serverId: string): Promise<void> {
    return this.#promptly(this.#calls.call("attended", serverId));
  }

  dismiss(serverId: string): Promise<void> {
    return this.#within(stopSeconds, "stop a server", this.#calls.call("dismiss", serverId));
  }

  giveUp(serverId: string, playerId: string, clientKey: string): Promise<void> {
    return this.#promptly(this.#calls.call("giveUp", serverId, playerId, clientKey));
  }

  expect(serverId: string, offers: readonly SeatOffer[], arrival?: Arrival): Promise<void> {
    return this.#promptly(this.#calls.call("expect", serverId, offers, arrival));
  }

  holds(serverId: string, seat: SeatRef): Promise<boolean> {
    return this.#promptly(this.#calls.call("holds", serverId, seat));
  }

  evict(serverId: string, seats: readonly SeatRef[], placeId?: string): Promise<string[]> {
    return this.#promptly(this.#calls.call("evict", serverId, seats, placeId));
  }

  /** From here on the player's traffic goes straight to the worker. */
  handOff(serverId: string, upgrade: Upgrade, socket: Socket): void {
    this.#sockets.add({ kind: "socket", serverId, upgrade }, socket);
  }

  /** Asks over IPC, since Windows has no signal that a process can catch. */
  async stop(): Promise<void> {
    this.#send({ kind: "stop" });
    await withDeadline(this.#clock, stopSeconds, this.#exit.promise, () => {
      this.#log.error({ pid: this.#child.pid }, "A worker did not stop in time and was killed");
      this.#child.kill("SIGKILL");
    });
    await this.#exit.promise;
  }

  #send(message: ToWorker, socket?: Socket): void {
    // A send fails only when the process is ending, which its close event reports.
    this.#child.send(message, socket, (error) => error && socket?.destroy());
  }

  #receive(message: FromWorker): void {
    if (message.kind === "ready") this.#ready.resolve();
    else if (message.kind === "unfit")
      this.#ready.reject(new PlayhallError("invalid-game", message.problems.join("\n")));
    else if (message.kind === "socket-taken") this.#sockets.next();
    else this.#calls.receive(message);
  }

  #ended(loss: Loss): void {
    const { cause, stack = "" } = loss;
    const onLost = this.#onLost;
    this.#onLost = undefined;
    onLost?.(this, loss);
    this.#ready.reject(
      new PlayhallError("start-failed", `A worker ended as it started: ${cause}\n${stack}`.trim()),
    );
    this.#calls.close(new PlayhallError("server-closed", `The server's worker ended (${cause})`));
    this.#sockets.refuseAll();
    this.#exit.resolve();
  }

  #promptly<T>(reply: Promise<T>): Promise<T> {
    return this.#within(limits.workerReplySeconds, "answer", reply);
  }

  #within<T>(seconds: number, task: string, work: Promise<T>): Promise<T> {
    return withDeadline(this.#clock, seconds, work, () => {
      throw new PlayhallError("timed-out", `A worker did not ${task} within ${seconds} s`);
    });
  }
}
