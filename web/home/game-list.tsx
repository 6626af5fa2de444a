import type { GameSummary } from "playhall/client";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { gameUrl, homeUrl } from "../common/urls.ts";

type Listing = readonly GameSummary[] | "loading" | "failed";

export function GameList(): VNode {
  const [listing, setListing] = useState<Listing>("loading");
  useEffect(() => {
    if (listing === "loading") fetchGames().then(setListing, () => setListing("failed"));
  }, [listing]);

  if (listing === "loading") return <div class="ph-placeholder" role="status" aria-label="Loading games" />;
  if (listing === "failed") {
    return (
      <div class="ph-placeholder" role="alert">
        <p>The list of games could not be loaded.</p>
        <button type="button" class="ph-button" onClick={() => setListing("loading")}>
          Try again
        </button>
      </div>
    );
  }
  if (listing.length === 0) return <p class="ph-placeholder">No games are running here right now.</p>;
  return (
    <ul class="ph-games" aria-label="Games">
      {listing.map((game) => (
        <GameCard key={game.id} game={game} />
      ))}
    </ul>
  );
}

function GameCard({ game }: { game: GameSummary }): VNode {
  return (
    <li class="ph-card">
      <img src={gameUrl(game.id, "/cover").href} alt="" width={960} height={600} />
      <div>
        <h2>{game.title}</h2>
        {game.description && <p>{game.description}</p>}
        <a
          class="ph-button ph-primary ph-play"
          href={gameUrl(game.id).href}
          aria-label={`Play ${game.title}`}
        >
          Play
        </a>
      </div>
    </li>
  );
}

async function fetchGames(): Promise<GameSummary[]> {
  const response = await fetch(new URL("api/games", homeUrl));
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return response.json();
}
