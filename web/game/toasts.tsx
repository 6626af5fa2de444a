import type { Failure } from "playhall/client";
import type { Signal } from "playhall/shared";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const shownForMs = 8000;
const mostShown = 3;

/** The latest notices. One that repeats replaces itself. */
export function Toasts({ notices }: { notices: Signal<[Failure]> }): VNode {
  const [toasts, setToasts] = useState<readonly Failure[]>([]);
  useLayoutEffect(
    () =>
      notices.on((notice) => {
        setToasts((shown) =>
          [...shown.filter(({ message }) => message !== notice.message), notice].slice(-mostShown),
        );
        setTimeout(() => setToasts((shown) => shown.filter((other) => other !== notice)), shownForMs);
      }),
    [notices],
  );

  return (
    <>
      {toasts.map(({ message }) => (
        <p key={message} class="ph-toast">
          {message}
        </p>
      ))}
    </>
  );
}
