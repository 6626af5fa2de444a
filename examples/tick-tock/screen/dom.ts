/** Makes an element. Strings become text and never markup, so any player's name is safe in one. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Leaves the same text alone, so that a screen reader does not announce it again. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** A list of controls, shown only on the kind of device that has them. */
export function legend(device: "keyboard" | "touch", rows: Record<string, string>): HTMLElement {
  const items = Object.entries(rows).flatMap(([action, how]) => [
    element("dt", "", action),
    element("dd", "", how),
  ]);
  return element("dl", `legend ${device}`, ...items);
}

/** A link to this same game. Without `noopener` the new tab would inherit this tab's player. */
export function secondTabLink(): HTMLElement {
  const link = element("a", "second-tab", "Open a second tab");
  return Object.assign(link, { href: location.href, target: "_blank", rel: "noopener" });
}
