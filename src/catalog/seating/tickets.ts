// A ticket is a JSON Web Token signed with Ed25519. It is made with `node:crypto` rather than a token
// library because that verifies in half the time and without leaving the thread.

import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import type { Clock } from "../../core/clock.ts";
import { PlayhallError } from "../../core/errors.ts";
import { limits } from "../../core/limits.ts";
import { type Random, randomHex } from "../../core/random.ts";
import type { Identity } from "../../protocol/player-api.ts";
import { hashToken } from "../identity/token-hash.ts";

interface Claims {
  readonly jti: string;
  /** The player's id. */
  readonly sub: string;
  readonly name: string;
  /** The server's id. */
  readonly aud: string;
  readonly exp: number;
  /** The hash of the token that asked for the ticket. Nobody can use the ticket without that token. */
  readonly ath: string;
}

const encode = (part: object): string => Buffer.from(JSON.stringify(part)).toString("base64url");
const header = encode({ alg: "EdDSA", typ: "JWT" });
// What stands before the 32 bytes of an Ed25519 key in PKCS #8 (RFC 8410).
const privateKeyPrefix = Buffer.from("302e020100300506032b657004220420", "hex");

export class TicketIssuer {
  /** In PEM form. */
  readonly publicKey: string;
  readonly #privateKey: KeyObject;
  readonly #clock: Clock;
  readonly #random: Random;

  constructor(secret: Uint8Array, clock: Clock, random: Random) {
    const key = Buffer.concat([privateKeyPrefix, secret]);
    this.#privateKey = createPrivateKey({ key, format: "der", type: "pkcs8" });
    this.publicKey = createPublicKey(this.#privateKey).export({ format: "pem", type: "spki" }).toString();
    this.#clock = clock;
    this.#random = random;
  }

  issue(player: Identity, token: string, serverId: string): string {
    const claims: Claims = {
      jti: randomHex(this.#random, 12),
      sub: player.id,
      name: player.name,
      aud: serverId,
      exp: Math.floor(this.#clock.epochTime()) + limits.ticketSeconds,
      ath: hashToken(token),
    };
    const signed = `${header}.${encode(claims)}`;
    return `${signed}.${sign(null, Buffer.from(signed), this.#privateKey).toString("base64url")}`;
  }
}

/** A ticket names one server and a server lives in one worker, so each worker need only recall its own. */
export class TicketChecker {
  readonly #publicKey: KeyObject;
  readonly #clock: Clock;
  readonly #expiryOfUsed = new Map<string, number>();

  constructor(publicKey: string, clock: Clock) {
    this.#publicKey = createPublicKey(publicKey);
    this.#clock = clock;
  }

  /** Uses up the ticket and says whose it is. @throws `ticket-refused`, and then the ticket is not used up. */
  redeem(ticket: string | undefined, token: string, serverId: string): Identity {
    if (!ticket) refuse("A ticket is required");
    const claims = this.#verify(ticket);
    const now = this.#clock.epochTime();
    if (claims.ath !== hashToken(token)) refuse("The ticket is another player's");
    if (claims.aud !== serverId) refuse("The ticket is for another server");
    if (claims.exp <= now) refuse("The ticket has expired");
    if (this.#expiryOfUsed.has(claims.jti)) refuse("The ticket was used before");

    for (const [id, expiry] of this.#expiryOfUsed) {
      if (expiry > now) break;
      this.#expiryOfUsed.delete(id);
    }
    this.#expiryOfUsed.set(claims.jti, claims.exp);
    return { id: claims.sub, name: claims.name };
  }

  #verify(ticket: string): Claims {
    const [head, body = "", signature = "", extra] = ticket.split(".", 4);
    const isGenuine =
      head === header &&
      extra === undefined &&
      verify(null, Buffer.from(`${head}.${body}`), this.#publicKey, Buffer.from(signature, "base64url"));
    if (!isGenuine) refuse("The ticket is not genuine");
    return JSON.parse(Buffer.from(body, "base64url").toString());
  }
}

function refuse(reason: string): never {
  throw new PlayhallError("ticket-refused", reason);
}
