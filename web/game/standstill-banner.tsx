import type { Place } from "playhall/client";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const refreshMs = 100;

/** Says why the server's clock stands still, for as long as it does. */
export function StandstillBanner({ place }: { place: Place }): VNode | null {
  const [reason, setReason] = useState<string>();
  useLayoutEffect(() => {
    const refresh = (): void => setReason(standstillOf(place));
    refresh();
    // No signal tells of a change in `waiting`.
    const timer = setInterval(refresh, refreshMs);
    return () => clearInterval(timer);
  }, [place]);

  return reason ? <p class="ph-banner">{reason}</p> : null;
}

function standstillOf({ waiting, paused }: Place): string | undefined {
  if (waiting) return "Waiting for the other players…";
  return paused ? "Paused" : undefined;
}
