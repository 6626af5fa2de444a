/** What the worker's main thread gives its watchdog thread. */
export interface WatchdogData {
  readonly cells: Int32Array;
  readonly stallSeconds: number;
  readonly memoryBytes: number;
}

/** Positions in `cells`. */
export const cell = { progress: 0, isDebugged: 1, hasTestified: 2 } as const;

/** The global symbol of the function that the watchdog thread calls on the main thread. */
export const testifyKey = "playhall.testify";
