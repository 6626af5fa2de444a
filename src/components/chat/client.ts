import { PlayhallError } from "../../core/errors.ts";
import { limits } from "../../core/limits.ts";
import type { RemoteComponent } from "../../protocol/component.ts";
import type { ChatClient, ChatLine } from "./api.ts";
import type { ChatContract } from "./contract.ts";

export function chatClient(remote: RemoteComponent<ChatContract>): ChatClient {
  const received = remote.signal<[ChatLine]>();
  let history: readonly ChatLine[] = [];
  // Until the history comes, new lines wait for their turn in it, so that all are heard in order.
  let hasCaughtUp = false;

  remote.on("line", (line) => {
    if (!hasCaughtUp) return;
    history = [...history, line].slice(-limits.chatHistory);
    received.emit(line);
  });
  remote.on("history", (lines) => {
    const heard = new Set(history.map(identify));
    history = lines;
    hasCaughtUp = true;
    for (const line of lines) if (!heard.has(identify(line))) received.emit(line);
  });
  // It fails if the player drops or the component is not added. The end of either brings the history unasked.
  remote.ask("catchUp").catch(() => {});

  return {
    received,
    get history() {
      return history;
    },
    async say(text, channel = "all") {
      await remote.ask("say", { text, channel });
    },
    mutedUntil(playerId = remote.playerId) {
      const entry = remote.state?.players.get(playerId);
      return entry && (entry.mutedUntil ?? Number.POSITIVE_INFINITY);
    },
    async mute(playerId, seconds) {
      // As JSON it would be null, and so a mute for good.
      if (Number.isNaN(seconds)) throw new PlayhallError("invalid-mute", "A mute cannot last NaN seconds");
      await remote.ask("mute", { playerId, seconds });
    },
    async unmute(playerId) {
      await remote.ask("unmute", { playerId });
    },
  };
}

// After a crash, the ids of the lines that were lost are given out again.
function identify({ id, at, text }: ChatLine): string {
  return `${id} ${at} ${text}`;
}
