import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { limits } from "../../src/core/limits.ts";
import { guestName, randomName, renameGuest } from "../common/guest.ts";

/** The guest's name, which is saved as it is typed. */
export function NameField(): VNode {
  const [text, setText] = useState(guestName);
  const rename = (typed: string): void => {
    setText(typed);
    renameGuest(typed);
  };

  return (
    <div class="ph-name">
      <label for="guest-name">Your name</label>
      <input
        id="guest-name"
        value={text}
        maxLength={limits.nameCharacters}
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => rename(event.currentTarget.value)}
        onBlur={() => setText(guestName())}
      />
      <button type="button" class="ph-button" onClick={() => rename(randomName())}>
        Shuffle
      </button>
    </div>
  );
}
