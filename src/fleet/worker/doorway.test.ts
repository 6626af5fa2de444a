import { createPublicKey, verify } from "node:crypto";
import { describe, expect, test } from "vitest";
import { TicketIssuer } from "../../catalog/seating/tickets.ts";
import { limits } from "../../core/limits.ts";
import { seededRandom } from "../../core/random.ts";
import { directionsFor, knock, startHall } from "../../testing/test-support/harness.ts";

async function hallWithTickets(options) {
  const hall = await startHall({ lobby: { maxPlayers: 2 }, ...options });
  const holders = [];
  for (const name of ["Ada", "Bo", "Cy"]) {
    const { token, playerId } = await hall.game.connect({ name });
    holders.push({ token, playerId, ...(await directionsFor(hall.game, token)) });
  }
  const [ada, bo, cy] = holders;
  return { ...hall, ada, bo, cy };
}

const claimsOf = (ticket) => JSON.parse(Buffer.from(ticket.split(".")[1], "base64url").toString());

async function expectRefusal(game, address, hello, message) {
  const wire = await knock(game, address, hello);
  expect(wire.notes).toEqual([{ type: "turned-away", code: "ticket-refused", message }]);
  expect(wire.isClosed).toBe(true);
}

describe("under a fleet", () => {
  test("a ticket is an Ed25519 token that names player, server and expiry", async () => {
    const { game, ada } = await hallWithTickets();
    const secret = await game.db
      .selectFrom("secrets")
      .selectAll()
      .where("name", "=", "tickets")
      .executeTakeFirst();
    const key = createPublicKey(new TicketIssuer(Buffer.from(secret.value, "base64url")).publicKey);
    const [header, body, signature] = ada.ticket.split(".");

    expect(key.asymmetricKeyType).toBe("ed25519");
    expect(verify(null, Buffer.from(`${header}.${body}`), key, Buffer.from(signature, "base64url"))).toBe(
      true,
    );
    expect(claimsOf(ada.ticket)).toMatchObject({
      sub: ada.playerId,
      aud: game.servers()[0].id,
      exp: game.clock.epochTime() + limits.ticketSeconds,
    });
  });

  test("no ticket, another player's and another server's are refused, and cost the holder nothing", async () => {
    const { game, history, ada, bo, cy } = await hallWithTickets();
    await expectRefusal(game, ada.address, { token: ada.token }, "A ticket is required");
    await expectRefusal(
      game,
      ada.address,
      { token: bo.token, ticket: ada.ticket },
      "The ticket is another player's",
    );
    await expectRefusal(
      game,
      cy.address,
      { token: ada.token, ticket: ada.ticket },
      "The ticket is for another server",
    );
    expect(history).toEqual([]);

    const wire = await knock(game, ada.address, { token: ada.token, ticket: ada.ticket });
    expect(wire.notes[0].type).toBe("welcome");
  });

  test("an expired ticket is refused", async () => {
    const { game, ada } = await hallWithTickets();
    await game.advance(limits.ticketSeconds);
    await expectRefusal(
      game,
      ada.address,
      { token: ada.token, ticket: ada.ticket },
      "The ticket has expired",
    );
  });

  test("a used ticket is refused for as long as it lives, and its first use stands", async () => {
    const { game, history, ada, bo } = await hallWithTickets();
    const hello = { token: ada.token, ticket: ada.ticket };
    const first = await knock(game, ada.address, hello);
    await game.advance(15);
    await knock(game, bo.address, { token: bo.token, ticket: bo.ticket });
    await expectRefusal(game, ada.address, hello, "The ticket was used before");
    expect([first.isClosed, history]).toEqual([false, ["Ada joined lobby", "Bo joined lobby"]]);
  });

  test("an altered, unsigned or foreign ticket is refused", async () => {
    const { game, ada, bo } = await hallWithTickets();
    const [header, body, signature] = ada.ticket.split(".");
    const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
    const stranger = new TicketIssuer(new Uint8Array(32), game.clock, seededRandom(2));
    for (const ticket of [
      `${header}.${encode({ ...claimsOf(ada.ticket), sub: bo.playerId })}.${signature}`,
      `${encode({ alg: "none" })}.${body}.`,
      `${header}.${body}`,
      stranger.issue({ id: ada.playerId, name: "Ada" }, ada.token, game.servers()[0].id),
      "ticket",
    ]) {
      await expectRefusal(game, ada.address, { token: ada.token, ticket }, "The ticket is not genuine");
    }
  });

  test("a spare ticket does not bring a kicked player back", async () => {
    const { game, ada } = await hallWithTickets();
    const spare = await directionsFor(game, ada.token);
    await knock(game, ada.address, { token: ada.token, ticket: ada.ticket });
    game.servers()[0].players.get(ada.playerId).kick();
    const wire = await knock(game, ada.address, { token: ada.token, ticket: spare.ticket });
    expect(wire.notes).toMatchObject([{ type: "turned-away", code: "seat-lost" }]);
  });
});

test("under serve there are no tickets, but the token must be one that it gave", async () => {
  const { game, ada } = await hallWithTickets({ mode: "serve" });
  expect(ada.ticket).toBeUndefined();
  expect((await knock(game, ada.address, { token: ada.token })).notes[0].type).toBe("welcome");
  expect((await knock(game, ada.address, { token: "guess" })).notes).toMatchObject([{ code: "signed-out" }]);
});

test("another protocol version, or anything but a hello, is turned away with the reason", async () => {
  const { game, ada } = await hallWithTickets();
  const newer = await knock(game, ada.address, { token: ada.token, ticket: ada.ticket, protocol: 2 });
  const rude = await knock(game, ada.address);
  rude.send({ type: "leave" });
  await game.advance(0);
  expect([newer.notes, rude.notes]).toMatchObject([[{ code: "protocol-mismatch" }], [{ code: "bad-data" }]]);
});

test("silent sockets are closed in time, and a crowd of them does not shut players out", async () => {
  const { game, ada } = await hallWithTickets();
  const silent = await Promise.all(
    Array.from({ length: limits.waitingSockets }, () => knock(game, ada.address)),
  );
  const player = await knock(game, ada.address, { token: ada.token, ticket: ada.ticket });
  expect([player.notes[0].type, silent[0].isClosed, silent[1].isClosed]).toEqual(["welcome", true, false]);
  await game.advance(limits.helloSeconds);
  expect([silent.every((wire) => wire.isClosed), player.isClosed]).toEqual([true, false]);
});
