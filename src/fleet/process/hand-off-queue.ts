import { STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import type { Cancel, Clock } from "../../core/clock.ts";
import { limits } from "../../core/limits.ts";
import type { HandOff } from "./ipc.ts";

export function refuseUpgrade(socket: Socket, status: number): void {
  const response = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`;
  socket.end(response, () => socket.destroy());
}

/**
 * Passes sockets to one worker, one at a time. Node would queue them too, but with no bound and no
 * deadline, so a stuck worker would strand every player sent to it.
 */
export class HandOffQueue {
  readonly #clock: Clock;
  readonly #send: (handOff: HandOff, socket: Socket) => void;
  readonly #waiting = new Map<Socket, { handOff: HandOff; cancelDeadline: Cancel }>();
  #isBusy = false;

  constructor(clock: Clock, send: (handOff: HandOff, socket: Socket) => void) {
    this.#clock = clock;
    this.#send = send;
  }

  add(handOff: HandOff, socket: Socket): void {
    if (this.#waiting.size >= limits.waitingSockets) {
      refuseUpgrade(socket, 503);
      return;
    }
    const cancelDeadline = this.#clock.after(limits.handOffSeconds, () => this.#refuse(socket));
    this.#waiting.set(socket, { handOff, cancelDeadline });
    if (!this.#isBusy) this.next();
  }

  /** Call when the worker has taken the last socket. */
  next(): void {
    this.#isBusy = false;
    for (const [socket, { handOff, cancelDeadline }] of this.#waiting) {
      cancelDeadline();
      this.#waiting.delete(socket);
      if (socket.destroyed) continue;
      this.#isBusy = true;
      this.#send(handOff, socket);
      return;
    }
  }

  refuseAll(): void {
    for (const socket of this.#waiting.keys()) this.#refuse(socket);
  }

  #refuse(socket: Socket): void {
    this.#waiting.get(socket)?.cancelDeadline();
    this.#waiting.delete(socket);
    refuseUpgrade(socket, 503);
  }
}
