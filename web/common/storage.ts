/** One remembered piece of text. */
export interface Remembered {
  get(): string | undefined;
  set(value: string): void;
}

/** Where the browser refuses storage, as in a sandboxed frame, the value lasts as long as the page. */
export function remembered(storage: "localStorage" | "sessionStorage", key: string): Remembered {
  let unsaved: string | undefined;
  return {
    get() {
      try {
        return unsaved ?? globalThis[storage].getItem(key) ?? undefined;
      } catch {
        return undefined;
      }
    },
    set(value) {
      try {
        globalThis[storage].setItem(key, value);
        unsaved = undefined;
      } catch {
        unsaved = value;
      }
    },
  };
}
