import type { Board } from "./board.ts";
import { element } from "./dom.ts";

/** The board between two panels: side by side on a wide screen, and stacked on a tall one. */
export function layOut(root: HTMLElement, board: Board, head: Node[], foot: Node[]): void {
  root.classList.add("tick-tock");
  root.append(
    board.backdrop,
    element("header", "panel", ...head),
    board.element,
    element("footer", "panel", ...foot),
  );
}
