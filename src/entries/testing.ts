import type { TestGame, TestOptions } from "../testing/api.ts";
import { MemoryGame } from "../testing/memory-game.ts";
import type { GameSource } from "../testing/sources.ts";

export { createMirror, describeSchema, trackState } from "../state/index.ts";
export type { RestartOptions, TestClient, TestDisk, TestGame, TestOptions } from "../testing/api.ts";
export type { LogLine } from "../testing/memory-log.ts";
export type { TestNetwork } from "../testing/memory-network.ts";
export type { GameSource, InlineGame, InlinePlace } from "../testing/sources.ts";

/**
 * Runs one game or several, with their catalog and fleet, in memory and on a virtual clock.
 *
 * Rejects with `invalid-game`, listing the problems.
 */
export function startGame(
  source: GameSource | readonly GameSource[],
  options?: TestOptions,
): Promise<TestGame> {
  return MemoryGame.start(source, options);
}
