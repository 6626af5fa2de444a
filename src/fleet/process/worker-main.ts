// The program that each worker process runs.

import type { Socket } from "node:net";
import { systemClock as clock } from "../../core/clock.ts";
import { stackOf } from "../../core/log.ts";
import { secureRandom as random } from "../../core/random.ts";
import { WebSocketListener } from "../../listeners/websocket.ts";
import type { CatalogApi } from "../../protocol/fleet-api.ts";
import { assertPlaceDefinition } from "../../server/define-place.ts";
import { ScriptErrors } from "../../server/script-errors.ts";
import { tryScript } from "../games/try-script.ts";
import { openLog } from "../log.ts";
import { formatProblem } from "../settings/problem.ts";
import { startWatchdog } from "../watchdog/watchdog.ts";
import { openPlace, scriptModules } from "../worker/places.ts";
import { Worker } from "../worker/worker.ts";
import { Calls } from "./calls.ts";
import { type FromWorker, megabyte, type ToWorker, type WorkerSetup } from "./ipc.ts";

const drainSeconds = 1;

function send(message: FromWorker): void {
  // A send fails only when the fleet is gone, which the disconnect event reports.
  process.send?.(message, undefined, {}, () => {});
}

async function run(setup: WorkerSetup): Promise<void> {
  const log = await openLog(setup.settings.logLevel);
  const places = setup.places.map(openPlace);

  // What gets here was thrown outside any handler, such as from a promise that a script forgot.
  const explain = (thrown: unknown) => places.reduce((stack, place) => place.explain(stack), stackOf(thrown));
  const report = new ScriptErrors(clock, log, explain).reporter("A script");
  process.on("uncaughtException", report);
  process.on("unhandledRejection", report);

  const { resumeTimeout, stallTimeout, workerMemory } = setup.settings;
  const { runAs } = await startWatchdog({
    explain,
    stallSeconds: stallTimeout,
    memoryBytes: workerMemory * megabyte,
    rescue: (culprit) => worker.rescue(culprit),
  });

  const problems = setup.places.flatMap(
    ({ bundle }) => tryScript(bundle, scriptModules, assertPlaceDefinition) ?? [],
  );
  if (problems.length > 0) return send({ kind: "unfit", problems: problems.map(formatProblem) });

  const catalog: CatalogApi = {
    identify: (token) => calls.call("identify", token),
    reserve: (gameId, placeId) => calls.call("reserve", gameId, placeId),
    teleport: (teleport) => calls.call("teleport", teleport),
    seatEnded: (seat) => calls.call("seatEnded", seat),
    serverClosing: (serverId) => calls.call("serverClosing", serverId),
    serverClosed: (serverId, quarantineReason) => calls.call("serverClosed", serverId, quarantineReason),
    writeCheckpoints: (writes) => calls.call("writeCheckpoints", writes),
  };
  const worker: Worker = new Worker({
    places,
    fleet: setup.fleet,
    resumeTimeout,
    catalog,
    clock,
    random,
    log,
    runAs,
  });
  const listener = new WebSocketListener(clock);
  const calls = new Calls<CatalogApi>(worker, send);
  const stop = async (): Promise<void> => {
    await worker.stop();
    await listener.drain(drainSeconds);
    process.exit(0);
  };

  process.on("message", (message: ToWorker, handle) => {
    if (message.kind === "setup") return;
    if (message.kind === "stop") return void stop();
    if (message.kind !== "socket") return calls.receive(message);
    send({ kind: "socket-taken" });
    // A socket that closed on the way arrives as nothing.
    if (handle)
      listener.accept(message.upgrade, handle as Socket, (link) => worker.accept(message.serverId, link));
  });
  send({ kind: "ready" });
}

// Ctrl+C and service managers signal the whole process group. The fleet decides when its workers stop.
process.on("SIGINT", () => {});
process.on("SIGTERM", () => {});
// The fleet was killed, so no player could find this worker again.
process.on("disconnect", () => process.exit(1));
process.once("message", (message: ToWorker) => {
  if (message.kind === "setup") void run(message.setup);
});
