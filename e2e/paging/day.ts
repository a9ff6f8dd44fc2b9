import { pod } from '@/lib/diagnosis/node.fixture';
import type { SimulatedCluster } from '@/lib/fleet/simulated-cluster.fixture';
import { addTo } from '@/lib/model/group-by';
import type { Pod } from '@/lib/model/objects';
import { toTime } from '@/lib/model/primitives';

export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 24 * HOUR;

/** Each `yield` lets that many seconds pass. */
export type Story = Generator<number, void>;

/** Runs stories side by side, second by second, on one cluster. */
export class Day {
  second = 0;
  private readonly due = new Map<number, Story[]>();

  constructor(
    readonly fleet: SimulatedCluster,
    private seed: number,
  ) {}

  at(second: number, story: Story) {
    addTo(this.due, second, story);
  }

  /** From the seed, so that a run can be repeated. */
  between(least: number, most: number) {
    this.seed = (this.seed * 48_271) % 2_147_483_647;
    return least + (this.seed % (most - least + 1));
  }

  step() {
    for (const story of this.due.get(this.second) ?? []) {
      const { done, value } = story.next();
      if (!done) this.at(this.second + value, story);
    }
    this.due.delete(this.second++);
  }

  /** A kube-proxy pod whose container does not run. Without a reason, the pod goes. */
  proxyPod(node: string, reason?: string, restarts = 0) {
    const name = `kube-proxy-${node}`;
    const containers = [{ name: 'kube-proxy', running: false, ready: false, restarts, reason }];
    const phase = restarts ? 'Running' : 'Pending';
    this.fleet.apply(
      'pod',
      `apps/${name}`,
      reason ? pod('kube-proxy', [], { name, node, phase, containers }) : undefined,
    );
  }

  pendingPod(workload: string, name: string): Pod {
    const unschedulable = "500 node(s) didn't have free ports for the requested pod ports";
    return pod(workload, [443], {
      name,
      phase: 'Pending',
      unschedulable,
      unschedulableSince: toTime(this.fleet.now()),
    });
  }
}
