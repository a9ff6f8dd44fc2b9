import ms from 'ms';
import type { Finding } from '@/lib/model/finding';
import type { NodeView } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';

/** A drain, an upgrade and a reboot fit into this. A node that stays cordoned still runs pods, so it alerts in the end. */
const CORDONED_MS = ms('30m');
/** A new node pulls all of its images at once. */
const NEW_NODE_MS = ms('5m');
/** Cluster Autoscaler gives up on a new node after this long, by default. */
const SCALE_UP_MS = ms('15m');
/** An agent may be missing for this long while it is upgraded, or while its node starts. */
export const AGENT_ABSENCE_MS = ms('10m');

/** What goes on around a finding. */
export type Circumstances = {
  view?: NodeView;
  /** The node's agent has missed a heartbeat, or there is none. */
  agentOverdue: boolean;
  /** Of a finding about Pending pods: those pods, and whether an autoscaler has promised one of them a node. */
  pending?: { pods: Pod[]; scalingUp: boolean };
};

const ageOf = (time: string | undefined, now: number) => (time ? now - Date.parse(time) : Infinity);

/** A node whose kubelet alone has failed is not down: its agent goes on reporting. */
export const isDownOrLeaving = ({ view, agentOverdue }: Circumstances) =>
  Boolean(view?.node?.leaving) || (view?.node?.ready === false && agentOverdue);

/** Steady autoscaling keeps a workload's finding open for ever, with other pods all the time, so each pod is timed. */
export const longestPending = (pods: Pod[], now: number) =>
  Math.max(0, ...new Set(pods.map(({ unschedulableSince }) => ageOf(unschedulableSince, now))));

/** Whether maintenance or growth explains a finding of this age. */
export function isRoutine(finding: Finding, ageMs: number, { view, pending }: Circumstances, now: number): boolean {
  if (pending) return pending.scalingUp && ageMs < SCALE_UP_MS;
  if (view?.node?.cordoned && ageMs < CORDONED_MS) return true;
  return Boolean(finding.starting) && ageOf(view?.node?.createdAt, now) < NEW_NODE_MS;
}

/** A node that should have a readable table by now. One that is new, not Ready or being removed need not. */
export const isUnseen = ({ sight, node }: NodeView, now: number) =>
  (sight === 'no-agent' || sight === 'malformed') &&
  !node?.leaving &&
  node?.ready !== false &&
  ageOf(node?.createdAt, now) >= AGENT_ABSENCE_MS;
