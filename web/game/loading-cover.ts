import type { LoadingScreen } from "playhall/client";

/** The loading screen. It is plain DOM, because a place's script may take its element over. */
export class LoadingCover {
  readonly #title: string;
  readonly #layer: HTMLElement;
  // The page's own screen, for as long as it is up and no script has taken it.
  #screen: { readonly element: HTMLElement; readonly caption: HTMLElement } | undefined;

  constructor(title: string, layer: HTMLElement) {
    this.#title = title;
    this.#layer = layer;
  }

  show(text: string): HTMLElement {
    if (!this.#screen) {
      const element = create("div", "ph-screen ph-loading");
      const caption = create("p");
      element.role = "status";
      element.append(create("span", "ph-mark"), create("h1", "", this.#title), caption);
      this.#layer.replaceChildren(element);
      this.#screen = { element, caption };
    }
    this.#screen.caption.textContent = text;
    return this.#screen.element;
  }

  /** Removes the screen, unless a script has taken it over. */
  hide(): void {
    this.#screen?.element.remove();
    this.#screen = undefined;
  }

  /** The screen as one visit's script gets it. Whatever the script does with it ends with `visit`. */
  lend(visit: AbortSignal): LoadingScreen {
    let element: HTMLElement | undefined;
    const done = (): void => element?.remove();
    visit.addEventListener("abort", done);
    return {
      takeOver: () => {
        // A script that is late must not get the screen of the place after it.
        if (visit.aborted) return { element: create("div"), done };
        if (!element?.isConnected) element = this.#screen?.element ?? this.show("Loading…");
        this.#screen = undefined;
        return { element, done };
      },
    };
  }
}

function create(tag: string, className = "", textContent = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent });
}
