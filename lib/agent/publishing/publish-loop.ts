import type { Log } from '@/lib/agent/log';
import type { ScanObserver } from '@/lib/agent/scan-loop';
import { Backoff } from '@/lib/kube/backoff';
import { hasStatus, KubeError } from '@/lib/kube/kube-error';
import { messageOf } from '@/lib/model/input-error';
import type { SocketTableSpec } from '@/lib/model/socket-table';
import type { Publisher } from './publisher';

/** Retries are spread over up to this long, which leaves time for two more before a node counts as silent. */
const MAX_BACKOFF_MS = 30_000;

function adviceFor(error: unknown): string | undefined {
  if (hasStatus(error, 404)) return "check that the SocketTable CRD and the agent's namespace exist";
  if (hasStatus(error, 403)) return "check the agent's RBAC rules, and that --node-name is this credential's node";
  if (error instanceof KubeError && !error.status) return 'without kube-proxy, --api-server must be a direct address';
}

/**
 * Decides when to publish: at once on a change, and at each heartbeat, but only while scans succeed.
 * After a failure nothing is sent until a jittered delay is over, whatever changes, so that a fleet does not stampede.
 */
export class PublishLoop implements ScanObserver {
  private readonly backoff: Backoff;
  private latest?: { spec: SocketTableSpec; at: number };
  private offered?: SocketTableSpec;
  private heartbeatAt = 0;
  private quietUntil = 0;
  private timer?: NodeJS.Timeout;
  private busy = false;
  private stopped = false;
  private condition = '';

  constructor(
    private readonly publisher: Pick<Publisher, 'publish'>,
    private readonly timing: { intervalMs: number; heartbeatMs: number },
    private readonly log: Log,
  ) {
    this.backoff = new Backoff(Math.min(2000, timing.heartbeatMs), Math.min(MAX_BACKOFF_MS, timing.heartbeatMs));
  }

  scanned(spec: SocketTableSpec) {
    this.latest = { spec, at: performance.now() };
    this.schedule();
  }

  failed(error: unknown) {
    this.latest = undefined;
    this.report('error', 'cannot scan; the heartbeat has stopped', { error: messageOf(error) });
  }

  stop() {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private schedule() {
    clearTimeout(this.timer);
    if (this.busy || this.stopped || !this.latest) return;
    const at = Math.max(this.quietUntil, this.latest.spec === this.offered ? this.heartbeatAt : 0);
    this.timer = setTimeout(() => void this.publish(), Math.max(0, Math.ceil(at - performance.now())));
  }

  private async publish() {
    const { intervalMs, heartbeatMs } = this.timing;
    const start = performance.now();
    // The scan under way seems to hang. If it ends, it schedules the next round.
    if (!this.latest || start - this.latest.at > intervalMs + heartbeatMs) return;

    const { spec } = this.latest;
    const heartbeat = start >= this.heartbeatAt;
    this.busy = true;
    try {
      const holder = await this.publisher.publish(spec, { heartbeat });
      this.offered = spec;
      this.backoff.reset();
      if (holder) {
        this.heartbeatAt = this.quietUntil = start + heartbeatMs / 3;
        this.report('info', 'standing by: another agent publishes this node', { holder });
      } else {
        // Agents that start together drift apart.
        if (heartbeat) this.heartbeatAt = start + heartbeatMs * (1 - Math.random() / 10);
        this.report('info', 'publishing');
      }
    } catch (error) {
      this.heartbeatAt = 0;
      this.quietUntil = performance.now() + this.backoff.next(error);
      // A conflict means that another agent has taken the Lease, which the next round finds.
      if (!hasStatus(error, 409)) {
        this.report('error', 'cannot publish; retrying', { error: messageOf(error), advice: adviceFor(error) });
      }
    }
    this.busy = false;
    this.schedule();
  }

  /** A condition is logged when it begins, not for as long as it lasts. */
  private report(...line: Parameters<Log>) {
    const condition = JSON.stringify(line);
    if (condition !== this.condition) this.log(...line);
    this.condition = condition;
  }
}
