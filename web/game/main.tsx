import { render } from "preact";
import { GameRunner } from "./game-runner.ts";
import { LoadingCover } from "./loading-cover.ts";
import { Overlay } from "./overlay.tsx";
import { PlaceHost } from "./place-host.ts";

const page = document.getElementById("page") as HTMLElement;
const { game: gameId = "", title = "" } = page.dataset;

function addLayer(): HTMLElement {
  return page.appendChild(document.createElement("div"));
}

// From the bottom up. Game scripts write into the first two, so Preact owns only the third.
const places = new PlaceHost(gameId, addLayer());
const loading = new LoadingCover(title, addLayer());
const runner = new GameRunner(gameId, places, loading);
render(<Overlay runner={runner} />, addLayer());

runner.play();
