import type { Place, Stage } from "playhall/client";
import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

const refreshMs = 100;

/** The client script of a place that has none: its state, live, as JSON. */
export function showState({ place, root, signal }: Stage): void {
  render(<StateView place={place} />, root);
  signal.addEventListener("abort", () => render(null, root));
}

function StateView({ place }: { place: Place }): VNode {
  const read = (): string => JSON.stringify(place.state, undefined, 2);
  const [json, setJson] = useState(read);
  // Not on every patch: nobody reads that fast, and a large state would swamp the page.
  useEffect(() => {
    const timer = setInterval(() => setJson(read()), refreshMs);
    return () => clearInterval(timer);
  }, [place]);

  return (
    <main class="ph-state">
      <h1>{place.placeId}</h1>
      <p>
        This place has no <code>client.ts</code>, so here is its live state. Add one beside its{" "}
        <code>server.ts</code> to draw the game.
      </p>
      <pre>{json}</pre>
    </main>
  );
}
