import { type Clock, withDeadline } from "../core/clock.ts";
import type { Deployment } from "./deployment.ts";
import type { HostedServer } from "./hosted-server.ts";
import type { WorkerControl } from "./worker/worker.ts";

export interface DeployReport {
  /** Durable servers that now run the new build. */
  moved: number;
  /** Servers that are not durable, and finish on an old build or were restarted. */
  others: number;
  /** Durable servers that the new build could not take, and that play on where they were. */
  readonly stayed: { readonly saveId: string; readonly placeId: string; readonly reason: string }[];
}

export interface Rollout<W extends WorkerControl> {
  readonly servers: readonly HostedServer<W>[];
  readonly target: Deployment<W>;
  /** Whether to close servers that are not durable, rather than let them finish. */
  readonly restartsOthers: boolean;
  readonly clock: Clock;
}

// A match is paused until its players are back, and they come back sooner when few others are doing so.
// So the next move begins when this one's match plays again, or when it turns out to be a slow one.
const slowMoveSeconds = 0.15;

/** Brings the servers of earlier builds over to `target`. */
export async function rollOut<W extends WorkerControl>(rollout: Rollout<W>): Promise<DeployReport> {
  const report: DeployReport = { moved: 0, others: 0, stayed: [] };
  const transfers: Promise<void>[] = [];
  for (const server of rollout.servers) {
    // It fails only if the server closes first, or the fleet stops.
    const transferring = transfer(server, rollout, report).catch(() => {});
    transfers.push(transferring);
    if (server.isDurable) await withDeadline(rollout.clock, slowMoveSeconds, transferring, () => {});
  }
  await Promise.all(transfers);
  return report;
}

async function transfer<W extends WorkerControl>(
  server: HostedServer<W>,
  { target, restartsOthers }: Rollout<W>,
  report: DeployReport,
): Promise<void> {
  const before = await server.ready;
  if (!server.isDurable) {
    report.others++;
    if (restartsOthers) before.worker.dismiss(before.id).catch(() => {});
    return;
  }
  if (before.deployment !== target) server.move();
  const { id, worker, deployment } = await server.ready;
  const { saveId, placeId } = server.spec;
  if (deployment === target) report.moved++;
  else report.stayed.push({ saveId, placeId, reason: server.leftBehindBecause ?? "It was being restored" });
  await worker.attended(id);
}
