// What a game's scripts might do. A test finds the line that it expects by the comment at its end.

import { pbkdf2Sync } from "node:crypto";
import { readSync } from "node:fs";

const hoard = [];

export function spinFor(seconds) {
  const end = performance.now() + seconds * 1000;
  while (performance.now() < end);
}

export const scripts = {
  loop() {
    for (;;); // loop
  },
  async loopAfterAwait() {
    await new Promise(setImmediate);
    for (;;); // loopAfterAwait
  },
  loopInTimer() {
    setTimeout(() => {
      for (;;); // loopInTimer
    });
  },
  async microtasks() {
    for (;;) await null; // microtasks
  },
  nextTicks() {
    const again = () => process.nextTick(again); // nextTicks
    again();
  },
  regExp() {
    /^(a+)+$/.test(`${"a".repeat(64)}!`); // regExp
  },
  reenter(runAs) {
    for (;;) runAs("culprit", () => {}); // reenter
  },
  async reenterAfterAwait(runAs) {
    for (;;) await runAs("culprit", () => {}); // reenterAfterAwait
  },
  loopAfterNesting(runAs) {
    runAs("neighbour", () => {});
    for (;;); // loopAfterNesting
  },
  overflow() {
    try {
      scripts.overflow();
    } catch {
      scripts.overflow();
    }
  },
  blockedRead(runAs) {
    runAs("a neighbour with a longer name", () => {});
    readSync(0, Buffer.alloc(1));
  },
  async nativeWorkAfterAwait() {
    await null;
    pbkdf2Sync("password", "salt", 2 ** 31 - 1, 64, "sha512");
  },
  fillHeap() {
    for (;;) hoard.push(new Array(10_000).fill(0.5)); // fillHeap
  },
  async fillBuffersAfterAwait() {
    for (;;) hoard.push(await Buffer.alloc(100_000, 1)); // fillBuffersAfterAwait
  },
  exit() {
    process.exit(0); // exit
  },
  async exitAfterAwait() {
    await null;
    process.exit(0); // exitAfterAwait
  },
};
