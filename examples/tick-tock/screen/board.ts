import type { Point } from "../common/geometry.ts";
import { caseRadius, paintWorks } from "./clockwork.ts";
import { element } from "./dom.ts";
import type { Brush } from "./paint.ts";

/** The board is a square this many world units wide, around the centre of the dial. */
export const boardSize: number = 2 * caseRadius + 4;

export interface Scene {
  /** What never moves. It is painted again only when the board changes size. */
  paintFloor(brush: Brush): void;
  /** Everything else. `pixel` is the size of a CSS pixel in world units. */
  paintFrame(brush: Brush, seconds: number, pixel: number): void;
}

/** The canvases of a place, kept at the screen's own resolution. Scenes paint in world units. */
export class Board {
  readonly backdrop: HTMLCanvasElement = element("canvas", "backdrop");
  readonly #floor = element("canvas", "");
  readonly #actors = element("canvas", "");
  readonly element: HTMLElement = element("div", "board", this.#floor, this.#actors);

  /** Paints `scene` on every frame until `signal` aborts. */
  animate(scene: Scene, signal: AbortSignal): void {
    let paintedFor = "";
    const frame = (ms: number): void => {
      if (signal.aborted) return;
      const width = this.element.clientWidth;
      // Asking on every frame also notices a window that is dragged to a sharper screen.
      const size = `${width} ${innerWidth} ${innerHeight} ${devicePixelRatio}`;
      if (size !== paintedFor) {
        paintedFor = size;
        const backdrop = fit(this.backdrop);
        paintWorks(backdrop, this.backdrop.width, this.backdrop.height);
        scene.paintFloor(inWorldUnits(fit(this.#floor)));
        inWorldUnits(fit(this.#actors));
      }
      const brush = this.#actors.getContext("2d") as Brush;
      brush.clearRect(-boardSize / 2, -boardSize / 2, boardSize, boardSize);
      scene.paintFrame(brush, ms / 1000, boardSize / width);
      requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  toWorld(onPage: Point): Point {
    const { left, top, width } = this.element.getBoundingClientRect();
    return {
      x: ((onPage.x - left) / width - 0.5) * boardSize,
      y: ((onPage.y - top) / width - 0.5) * boardSize,
    };
  }
}

function fit(canvas: HTMLCanvasElement): Brush {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  return canvas.getContext("2d") as Brush;
}

function inWorldUnits(brush: Brush): Brush {
  const { width } = brush.canvas;
  brush.setTransform(width / boardSize, 0, 0, width / boardSize, width / 2, width / 2);
  return brush;
}
