// A worker process with nothing in it but the watchdog. Its argument says what it does.

import { writeSync } from "node:fs";
import inspector from "node:inspector";
import { startWatchdog } from "../../../dist/fleet/watchdog/watchdog.js";
import { scripts, spinFor } from "./scripts.js";

const { scene, rescue = "works", stallSeconds, memoryBytes } = JSON.parse(process.argv[2]);
const hoard = [];

const rescues = {
  works: (culprit) => ({ without: culprit ?? "nobody" }),
  large: () => "é\n".repeat(4_000_000),
  throws() {
    throw new Error("The rescue failed");
  },
  hangs() {
    for (;;);
  },
};

const { runAs } = await startWatchdog({
  stallSeconds,
  memoryBytes,
  explain: (stack) => stack.replace(/file:\S+scripts\.js:(\d+):\d+/g, "game.ts:$1"),
  rescue: rescues[rescue],
});

const stayAlive = () => setInterval(() => {}, 1000);
const announce = () => writeSync(1, "now");

function enterServersFor(seconds) {
  const end = performance.now() + seconds * 1000;
  for (let entry = 0; performance.now() < end; entry++) runAs(`server ${entry % 7}`, () => spinFor(0.0001));
}

const scenes = {
  nothing() {},
  cleanStop() {
    runAs("innocent", () => stayAlive());
    process.exit(7);
  },
  longTurn: () => enterServersFor(3 * stallSeconds),
  longTurnInInheritedTimer: () => runAs("server 0", () => setTimeout(scenes.longTurn)),
  endlessTurn: () => enterServersFor(Number.POSITIVE_INFINITY),
  loopOutsideServers: scripts.loop,
  leakWhileIdle() {
    // Our own timer, armed from a server whose script has long since returned.
    runAs("innocent", () => setInterval(() => hoard.push(Buffer.alloc(2_000_000, 1)), 10));
  },
  stopped() {
    runAs("innocent", () => {
      announce();
      process.kill(process.pid, "SIGSTOP");
      spinFor(stallSeconds / 4);
    });
  },
  debugged() {
    inspector.open(0, "127.0.0.1");
    runAs("innocent", () => spinFor(3 * stallSeconds));
    inspector.close();
  },
};

if (scene in scenes) {
  scenes[scene]();
} else {
  stayAlive();
  runAs("culprit", () => scripts[scene](runAs));
}
