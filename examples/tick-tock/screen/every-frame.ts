/** Calls `refresh` now and on every frame, until `signal` aborts. A countdown runs with no patch to say so. */
export function everyFrame(signal: AbortSignal, refresh: () => void): void {
  const frame = (): void => {
    if (signal.aborted) return;
    refresh();
    requestAnimationFrame(frame);
  };
  frame();
}
