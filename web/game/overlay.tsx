import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { explain } from "./explanations.ts";
import type { GameRunner } from "./game-runner.ts";
import { MessageScreen } from "./message-screen.tsx";
import { StandstillBanner } from "./standstill-banner.tsx";
import { Toasts } from "./toasts.tsx";

/** All that the page draws over a game. */
export function Overlay({ runner }: { runner: GameRunner }): VNode {
  const [status, setStatus] = useState(runner.status);
  // A layout effect subscribes before the runner can have anything to say.
  useLayoutEffect(() => runner.changed.on(setStatus), [runner]);
  const explanation = explain(status);

  return (
    <>
      {explanation && <MessageScreen explanation={explanation} onPlay={() => runner.play()} />}
      {/* A player whose script is broken still has a seat to give up. */}
      {(!explanation || status.kind === "broken") && (
        <button type="button" class="ph-button ph-leave" onClick={() => runner.leave()}>
          Leave
        </button>
      )}
      <div class="ph-notices" aria-live="polite">
        {status.kind === "reconnecting" && <p class="ph-banner">Reconnecting…</p>}
        {status.kind === "playing" && <StandstillBanner place={status.place} />}
        <Toasts notices={runner.notices} />
      </div>
    </>
  );
}
