import { defineClient } from "playhall/client";
import { bearing, centre } from "../common/geometry.ts";
import { Board } from "../screen/board.ts";
import { Controls } from "../screen/controls.ts";
import { layOut } from "../screen/layout.ts";
import { sendInput } from "../screen/send-input.ts";
import "../screen/theme.css";
import { lobbyPanels } from "./panels.ts";
import { lobbyScene } from "./scene.ts";
import { lobby } from "./shared.ts";
import "./style.css";

export default defineClient(lobby, ({ client, place, root, signal }) => {
  // What `joined` and `arrived` assign is in the first snapshot, so the player's own visitor is here.
  const me = place.state.visitors.get(client.playerId);
  if (!me) throw new Error("The lobby has no visitor for this player");

  const board = new Board();
  const { head, foot } = lobbyPanels(place, me, client.playerId);
  layOut(root, board, head, foot);
  board.animate(lobbyScene(place, client.playerId), signal);

  const controls = new Controls(root, board, { armed: false, signal });
  let facing = me.angle;
  sendInput(place, controls, signal, {
    facing() {
      const { move } = controls;
      if (move.x !== 0 || move.y !== 0) facing = bearing(centre, move);
      return facing;
    },
    steer: (steering) => place.send("steer", steering),
  });
});
