import { expect, test } from "vitest";
import { limits } from "../../core/limits.ts";
import { defineChat } from "../../script-api/shared.ts";
import { collect, readBy } from "../../testing/test-support/harness.ts";
import { startTable } from "../test-support/table.ts";

const talk = defineChat();
const textsOf = (lines) => lines.map(({ text }) => text);

async function startTalk() {
  const table = await startTable([talk]);
  const [adas, bobs] = [table.ada, table.bob].map(({ place }) => place.component(talk));
  await table.settle();
  return { ...table, adas, bobs, chat: () => table.server().components.get(talk) };
}

test("a line reaches everyone, with its sender and time", async () => {
  const { game, server, chat, ada, adas, bobs, settle } = await startTalk();
  const heard = [chat().said, adas.received, bobs.received].map(collect);
  await game.until(adas.say("  hello\nthere "));
  await settle();
  const line = { id: 1, channel: "all", from: { id: ada.id, name: "Ada" }, text: "hello there" };
  expect(heard).toMatchObject([[line], [line], [line]]);
  expect(server().now - bobs.history[0].at).toBeCloseTo(1.5, 0);
});

test.each([
  ["team", { team: 0 }, { team: "0" }],
  ["spectators", { isSpectator: true }, { isAdmin: true }],
  ["admins", { isAdmin: true }, { isSpectator: true }],
])("a line for %s is in nobody else's bytes, not after a crash either", async (channel, inside, outside) => {
  const { game, ada, bob, adas, bobs, join, crash, refusal } = await startTalk();
  const cy = await join("Cy");
  for (const { player } of [ada, cy]) Object.assign(player(), inside);
  expect(await refusal(bobs.say("let me in", channel))).toMatch(/^not-in-channel/);
  Object.assign(bob.player(), outside);
  await game.until(adas.say("the-plan", channel));
  const cys = cy.place.component(talk);
  await crash();
  expect([adas, bobs, cys].map(({ history }) => textsOf(history))).toEqual([["the-plan"], [], ["the-plan"]]);
  expect([ada, bob].map(({ client }) => readBy(client).includes("the-plan"))).toEqual([true, false]);
});

test("system lines go to whom they are addressed", async () => {
  const { chat, ada, bob, adas, bobs, settle } = await startTalk();
  ada.player().team = "red";
  chat().announce("all");
  chat().announce("red", { team: "red" });
  chat().announce("bob", { to: bob.player() });
  chat().announce("nobody", { to: undefined });
  await settle();
  expect([textsOf(adas.history), textsOf(bobs.history)]).toEqual([
    ["all", "red"],
    ["all", "bob"],
  ]);
  expect(adas.history[0].from).toBeUndefined();
  for (const audience of ["team", { team: undefined }, ada.player(), { too: ada.id }]) {
    expect(() => chat().announce("secret", audience)).toThrow("A system line goes to");
  }
  expect(() => chat().announce(7)).toThrow("A system line has 1 to 500 characters");
});

test("a joiner gets the latest lines in order, however late they ask", async () => {
  const { chat, join, settle } = await startTalk();
  const cy = await join("Cy");
  const texts = Array.from({ length: limits.chatHistory + 5 }, (_, count) => `line ${count}`);
  for (const text of texts.slice(0, -1)) chat().announce(text);
  await settle();
  const heard = collect(cy.place.component(talk).received);
  chat().announce(texts.at(-1));
  await settle();
  expect([textsOf(heard), textsOf(chat().history)]).toEqual([texts.slice(5), texts.slice(5)]);
});

test("each line is heard once, through a drop and a crash", async () => {
  const { game, chat, ada, adas, bobs, whileDropped, crash } = await startTalk();
  const heard = collect(adas.received);
  await game.until(bobs.say("before"));
  await whileDropped(ada, () => chat().announce("during"));
  await crash();
  await game.until(adas.say("after"));
  expect(heard.map(({ id, text }) => `${id} ${text}`)).toEqual(["1 before", "2 during", "3 after"]);
});

test("the pace and timed mutes follow real time while the server is paused", async () => {
  const { game, server, chat, bob, adas, bobs, refusal } = await startTalk();
  server().pause();
  chat().mute(bob.player(), 5);
  const burst = Array.from({ length: limits.chatBurst }, () => adas.say("spam"));
  expect(await refusal(adas.say("one more"))).toMatch(/^chat-too-fast/);
  await game.until(Promise.all(burst));
  expect(await refusal(bobs.say("hi"))).toBe("muted: You are muted for another 5 s");
  await game.advance(5);
  expect([await refusal(adas.say("again")), await refusal(bobs.say("hi"))]).toEqual(["accepted", "accepted"]);
});

test("an admin's mute outlasts a crash and a rejoin, until it is lifted", async () => {
  const { game, chat, ada, bob, adas, bobs, crash, refusal } = await startTalk();
  ada.player().isAdmin = true;
  expect(await refusal(bobs.mute(ada.id))).toBe("not-admin: Only an admin may mute");
  expect(await refusal(adas.mute("nobody"))).toMatch(/^unknown-player/);
  for (const seconds of [-1, Number.NaN])
    expect(await refusal(adas.mute(bob.id, seconds))).toMatch(/^invalid-mute/);
  await game.until(adas.mute(bob.id));
  await crash();
  await game.until(bob.place.leave());
  const again = (await game.until(bob.client.play())).component(talk);
  expect([chat().isMuted(bob.id), again.mutedUntil(), adas.mutedUntil()]).toEqual([
    true,
    Infinity,
    undefined,
  ]);
  expect(await refusal(again.say("hi"))).toBe("muted: You are muted");
  expect(await refusal(again.unmute(bob.id))).toMatch(/^not-admin/);
  await game.until(adas.unmute(bob.id));
  expect([await refusal(again.say("hi")), game.errors]).toEqual(["accepted", []]);
});

test("a filter rewrites or refuses a line, and a broken one lets nothing through", async () => {
  const { game, chat, adas, refusal } = await startTalk();
  chat().setFilter((text) => (text.includes("http") ? undefined : text.replace("darn", "****")));
  await game.until(adas.say("darn it"));
  expect(await refusal(adas.say("see http"))).toMatch(/^chat-filtered/);
  chat().setFilter(async (text) => text);
  expect(await refusal(adas.say("darn"))).toMatch(/^handler-failed/);
  expect(JSON.stringify(game.errors)).toContain("A chat filter gives text or undefined at once");
  expect(textsOf(chat().history)).toEqual(["**** it"]);
});

test("bad lines are refused, and nothing is logged", async () => {
  const { game, adas, refusal } = await startTalk();
  expect(await refusal(adas.say("🎲".repeat(limits.chatCharacters)))).toBe("accepted");
  expect(await refusal(adas.say("x".repeat(limits.chatCharacters + 1)))).toMatch(/^chat-too-long: .* 500 /);
  expect(await refusal(adas.say(" \n\u202e"))).toMatch(/^chat-empty/);
  expect(await refusal(adas.say(7))).toMatch(/^invalid-message/);
  expect(await refusal(adas.say("hi", "guild"))).toMatch(/^invalid-message/);
  expect(game.errors).toEqual([]);
});

test("a client that came before the chat was added hears it", async () => {
  const { game, server, ada, settle } = await startTable([{ component: talk, added: false }]);
  const heard = collect(ada.place.component(talk).received);
  await settle();
  server().components.add(talk).announce("open");
  await settle();
  expect([textsOf(heard), game.errors]).toEqual([["open"], []]);
});
