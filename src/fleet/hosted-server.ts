import { type Clock, sleep } from "../core/clock.ts";
import { type Deferred, defer } from "../core/deferred.ts";
import { hasCode, messageOf, PlayhallError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import type { Log } from "../core/log.ts";
import type { Random } from "../core/random.ts";
import { newServerId, type RecoveryApi, type ServerSpec } from "../protocol/fleet-api.ts";
import type { Restore } from "../server/running-server.ts";
import { CrashRecord } from "./crash-record.ts";
import type { Deployment } from "./deployment.ts";
import type { WorkerControl } from "./worker/worker.ts";
import type { Company, Loss } from "./worker-pool.ts";

/** One start of a server, on one worker. */
export interface Copy<W extends WorkerControl> {
  readonly id: string;
  readonly worker: W;
  readonly deployment: Deployment<W>;
}

/** What a hosted server needs from its fleet. */
export interface Hosting<W extends WorkerControl> {
  readonly recovery: RecoveryApi;
  readonly clock: Clock;
  readonly random: Random;
  readonly log: Log;
  /** By the id of the copy that is running or starting. */
  readonly byCopyId: Map<string, HostedServer<W>>;
  /** @throws `unreachable` once the fleet is stopping. */
  latest(): Deployment<W>;
  onGone(server: HostedServer<W>): void;
}

/** A deployment that is kept running for a server. */
interface Residence<W extends WorkerControl> {
  readonly deployment: Deployment<W>;
  release(): void;
}

const retrySeconds = 1;

/** A server as its fleet keeps it: one copy after another, through crashes and deploys. */
export class HostedServer<W extends WorkerControl> {
  readonly spec: ServerSpec;
  readonly closing: Deferred<void> = defer();
  readonly gone: Deferred<void> = defer();
  isDurable = false;
  isClosing = false;
  /** Why the latest build could not take it, if it could not. */
  leftBehindBecause: string | undefined;

  readonly #hosting: Hosting<W>;
  readonly #crashes = new CrashRecord();
  #ready!: Promise<Copy<W>>;
  #isBetweenCopies = false;
  #isGone = false;
  #copy: Copy<W> | undefined;
  /** The last deployment that ran it. It is kept up, as the one to fall back on. */
  #home: Residence<W> | undefined;
  /** The one before that, for a short while after a move. */
  #formerHome: Residence<W> | undefined;
  /** A build that it crashed on during or just after a move. It is not tried there again. */
  #crashedOn: Deployment<W> | undefined;
  #crashedWhileStarting: string | undefined;

  constructor(spec: ServerSpec, hosting: Hosting<W>) {
    this.spec = spec;
    this.#hosting = hosting;
  }

  /** The copy that is running, once there is one. Rejects if there will be none. */
  get ready(): Promise<Copy<W>> {
    return this.#ready;
  }

  /** The copy that is running or starting. */
  get copy(): Copy<W> | undefined {
    return this.#copy;
  }

  get crashedOn(): Deployment<W> | undefined {
    return this.#crashedOn;
  }

  get isBetweenCopies(): boolean {
    return this.#isBetweenCopies;
  }

  start(): void {
    this.#transition(async () => this.#run(this.#hosting.latest(), "least", this.spec.id, undefined));
  }

  /** @param saved Resolves once there is nothing more to be written for its last copy. */
  resume(company: Company, saved?: Promise<unknown>): void {
    this.isDurable = true;
    this.#transition(async () => {
      await saved;
      return this.#restore(company, false);
    });
  }

  /** Moves it to the latest build, or back onto its own if that one cannot load it. */
  move(): void {
    const copy = this.#copy;
    if (!copy || this.#isBetweenCopies) return;
    this.#transition(async () => {
      try {
        await copy.worker.move(copy.id);
      } catch (error) {
        this.leftBehindBecause = messageOf(error);
        if (this.#copy === copy && hasCode(error, "server-closed", "save-failed")) return copy;
      }
      this.#dropCopy();
      return this.#restore("least", true);
    });
  }

  /** Calls the running copy, and again the next one if this one is lost meanwhile. */
  async reach<T>(call: (copy: Copy<W>) => Promise<T>): Promise<T> {
    for (;;) {
      const ready = this.#ready;
      const copy = await ready;
      if (ready !== this.#ready) continue;
      try {
        return await call(copy);
      } catch (error) {
        if (ready === this.#ready) throw error;
      }
    }
  }

  workerLost(loss: Loss, wasAlone: boolean, saved: Promise<unknown>): void {
    const serverId = this.#copy?.id ?? "";
    const wasStarting = this.#isBetweenCopies;
    const isToBlame = this.#crashes.note(loss, {
      serverId,
      wasAlone,
      wasStarting,
      now: this.#hosting.clock.now(),
    });
    this.#dropCopy();
    if (isToBlame && !wasStarting) this.#goBack(loss.cause);
    if (wasStarting) this.#crashedWhileStarting = isToBlame ? loss.cause : undefined;
    else if (this.isDurable) this.resume(this.#crashes.company, saved);
    else void this.#forget();
  }

  /** It has closed, or will not be run by this fleet. */
  end(): void {
    if (this.#isGone) return;
    this.#isGone = true;
    this.#dropCopy();
    this.#home?.release();
    this.#formerHome?.release();
    this.#hosting.onGone(this);
    this.closing.resolve();
    this.gone.resolve();
  }

  #transition(work: () => Promise<Copy<W>>): void {
    this.#isBetweenCopies = true;
    this.#ready = work().then(
      (copy) => {
        this.#isBetweenCopies = false;
        return copy;
      },
      (error) => {
        this.end();
        throw error;
      },
    );
    // Whoever needs it hears of a failure when they ask.
    this.#ready.catch(() => {});
  }

  /** Tries until it runs, is quarantined, or the fleet stops. */
  async #restore(firstCompany: Company, isMove: boolean): Promise<Copy<W>> {
    const { recovery, clock, log } = this.#hosting;
    for (let company = firstCompany; ; company = this.#crashes.company) {
      const deployments = new Set([this.#hosting.latest(), this.#home?.deployment ?? []].flat());
      if (this.#crashedOn) deployments.delete(this.#crashedOn);
      try {
        const outcome = this.#crashes.verdict ?? (await this.#restoreOnAny(deployments, company, isMove));
        if (typeof outcome === "object") return outcome;
        if (outcome === undefined) await recovery.forget(this.spec.saveId);
        else await recovery.quarantine(this.spec.saveId, outcome);
        break;
      } catch (error) {
        this.#hosting.latest();
        log.warn(
          { save: this.spec.saveId, error: messageOf(error) },
          "A restore failed, and will be tried again",
        );
        if (!hasCode(error, "server-closed")) await sleep(clock, retrySeconds);
      }
    }
    throw new PlayhallError("server-closed", "The server could not be restored");
  }

  /** Gives the copy; or the reason why no deployment can load it; or undefined if it was never saved. */
  async #restoreOnAny(
    deployments: Set<Deployment<W>>,
    company: Company,
    isMove: boolean,
  ): Promise<Copy<W> | string | undefined> {
    const { recovery, random } = this.#hosting;
    const { saveId, gameId, placeId } = this.spec;
    let reason = this.#crashedOn === this.#hosting.latest() ? this.leftBehindBecause : undefined;
    for (const deployment of deployments) {
      const hasFallback = deployment !== [...deployments].at(-1);
      const release = deployment.hold();
      this.#crashedWhileStarting = undefined;
      try {
        const place = deployment.placeOf(this.spec);
        if (!place)
          throw new PlayhallError("unloadable", `Its place "${placeId}" of the game "${gameId}" is gone`);
        const id = newServerId(random);
        const claim = await recovery.claim(saveId, id, place.maxPlayers);
        if (!claim) return undefined;
        if (reason !== undefined) await recovery.drain([saveId]);
        const copy = await this.#run(deployment, company, id, { ...claim, isMove });
        this.leftBehindBecause = reason;
        return copy;
      } catch (error) {
        const crash = hasFallback ? this.#crashedWhileStarting : undefined;
        if (crash === undefined && !hasCode(error, "unloadable")) throw error;
        if (crash !== undefined) this.#crashedOn = deployment;
        reason ??= crash === undefined ? messageOf(error) : crashOnNewBuild(crash);
        this.leftBehindBecause = reason;
      } finally {
        release();
      }
    }
    return reason;
  }

  async #run(
    deployment: Deployment<W>,
    company: Company,
    id: string,
    restore: Restore | undefined,
  ): Promise<Copy<W>> {
    const release = deployment.hold();
    try {
      const copy = { id, deployment, worker: await deployment.pool.take(company) };
      this.#copy = copy;
      this.#hosting.byCopyId.set(id, this);
      this.isDurable = (await copy.worker.start({ ...this.spec, id }, restore)).isDurable;
      if (this.#copy !== copy) throw new PlayhallError("server-closed", "The server ended as it started");
      this.#settleIn(deployment);
      return copy;
    } catch (error) {
      // A worker that only stalled may yet start it.
      if (hasCode(error, "timed-out")) this.#copy?.worker.dismiss(id).catch(() => {});
      this.#dropCopy();
      throw error;
    } finally {
      release();
    }
  }

  #settleIn(deployment: Deployment<W>): void {
    const former = this.#home;
    this.#home = { deployment, release: deployment.hold() };
    if (!former || former.deployment === deployment) {
      former?.release();
      return;
    }
    this.#formerHome?.release();
    const release = (): void => {
      cancel();
      this.#formerHome = undefined;
      former.release();
    };
    const cancel = this.#hosting.clock.after(limits.probationSeconds, release);
    this.#formerHome = { deployment: former.deployment, release };
  }

  /** A build that loads a match and then crashes on it must not cost that match. */
  #goBack(cause: string): void {
    const [home, former] = [this.#home, this.#formerHome];
    if (!home || !former) return;
    this.#crashedOn = home.deployment;
    this.leftBehindBecause = crashOnNewBuild(cause);
    this.#home = { deployment: former.deployment, release: former.deployment.hold() };
    former.release();
    home.release();
  }

  #dropCopy(): void {
    const copy = this.#copy;
    if (!copy) return;
    this.#copy = undefined;
    this.#hosting.byCopyId.delete(copy.id);
    copy.deployment.pool.release(copy.worker);
  }

  async #forget(): Promise<void> {
    const { recovery, log } = this.#hosting;
    this.end();
    await recovery.forget(this.spec.saveId).catch((error) => {
      log.warn({ save: this.spec.saveId, error: messageOf(error) }, "A report to the catalog failed");
    });
  }
}

function crashOnNewBuild(cause: string): string {
  return `It crashed its worker on the new build: ${cause}`;
}
