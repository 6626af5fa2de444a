import { limits } from "../core/limits.ts";
import type { Company, Loss } from "./worker-pool.ts";

export interface Circumstances {
  readonly serverId: string;
  /** No other server shared the worker. */
  readonly wasAlone: boolean;
  readonly wasStarting: boolean;
  readonly now: number;
}

/**
 * Whether one durable server is what keeps crashing its workers. A crash counts against it only when it
 * is named or has no neighbour to blame, so that no server is quarantined for another's fault.
 */
export class CrashRecord {
  #crashes = 0;
  #suspicions = 0;
  #lastAt = Number.NEGATIVE_INFINITY;
  #lastCause = "";

  /** Undefined while it may be tried again. */
  get verdict(): string | undefined {
    if (this.#crashes < limits.crashesPerServer) return undefined;
    return `It crashed its worker ${this.#crashes} times; the last: ${this.#lastCause}`;
  }

  get company(): Company {
    return this.#crashes > 0 || this.#suspicions > 1 ? "alone" : "replacement";
  }

  /** Returns whether the crash was this server's doing. */
  note(
    { culprit, wasKilled, cause }: Loss,
    { serverId, wasAlone, wasStarting, now }: Circumstances,
  ): boolean {
    if (now - this.#lastAt > limits.crashMemorySeconds) [this.#crashes, this.#suspicions] = [0, 0];
    const isSuspect = culprit === undefined ? !wasKilled || wasStarting : culprit === serverId;
    if (!isSuspect) return false;
    this.#lastAt = now;
    if (culprit === undefined && !wasAlone) {
      this.#suspicions++;
      return false;
    }
    this.#crashes++;
    this.#lastCause = cause;
    return true;
  }
}
