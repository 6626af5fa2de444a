import type { VNode } from "preact";
import { GameList } from "./game-list.tsx";
import { NameField } from "./name-field.tsx";

export function Home(): VNode {
  return (
    <div class="ph-home">
      <header class="ph-brand">
        <span class="ph-mark" />
        Playhall
      </header>
      <main>
        <div class="ph-welcome">
          <div>
            <h1>
              Pick a game. <em>Bring a friend.</em>
            </h1>
            <p>No account and nothing to install. Each tab is a player of its own.</p>
          </div>
          <NameField />
        </div>
        <GameList />
      </main>
    </div>
  );
}
