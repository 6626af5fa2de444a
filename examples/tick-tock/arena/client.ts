import { defineClient } from "playhall/client";
import { bearing, centre } from "../common/geometry.ts";
import { Board } from "../screen/board.ts";
import { Controls } from "../screen/controls.ts";
import { legend } from "../screen/dom.ts";
import { layOut } from "../screen/layout.ts";
import { sendInput } from "../screen/send-input.ts";
import "../screen/theme.css";
import { announcer, scoreboard } from "./panels.ts";
import { showPoster } from "./poster.ts";
import { arenaScene } from "./scene.ts";
import { arena } from "./shared.ts";
import "./style.css";

export default defineClient(arena, ({ client, place, root, loading, signal }) => {
  const { fighters } = place.state;
  const me = fighters.get(client.playerId);
  if (!me) throw new Error("The arena has no fighter for this player");

  showPoster(place, loading, signal);

  const board = new Board();
  layOut(root, board, scoreboard(place, me, signal), [
    legend("keyboard", { Walk: "WASD or arrows", Aim: "Mouse", Fire: "Click", "Auto-aim": "Space" }),
    legend("touch", { Walk: "Drag on the left", Fire: "Hold on the right", Aim: "Drag on the right" }),
  ]);
  board.element.append(announcer(place, client.playerId, signal));
  board.animate(arenaScene(place, client.playerId, signal), signal);

  const controls = new Controls(root, board, { armed: true, signal });
  const rival = () => [...fighters.values()].find((fighter) => fighter !== me);
  sendInput(place, controls, signal, {
    facing: () => controls.aimFrom(me) ?? bearing(me, rival() ?? centre),
    steer: (steering) => place.send("steer", steering),
    fire: () => place.send("fire"),
  });
});
