import type { NodeSoftware, RunningPod, Span, StoredChange, TimelineItem } from '@/lib/history/database/stored-shapes';
import { groupBy, uniqueBy } from '@/lib/model/group-by';
import { podFactsOf, shortImage, VERSIONS } from '@/lib/model/node-facts';
import type { NodeView } from '@/lib/model/node-view';

/** A rollout deletes a pod before it makes the next, so workloads that have left are remembered, up to this many in all. */
const MOST_REMEMBERED = 50;
/** A new node's pods arrive within this time. That is no rollout, and would fill the timeline of a fleet that scales. */
const STARTING_MS = 10 * 60_000;

const softwareIn = (spans: Span[]) =>
  spans.flatMap(({ from, mark }) => (mark.type === 'software' ? { from, ...mark.value } : []))[0];

/** What the node runs now, and for what is not known now, what it last ran. */
export function softwareItem({ node, pods }: NodeView, open: Span[]): TimelineItem[] {
  if (!node) return [];
  const id = node.uid ?? '';
  const stored = softwareIn(open);
  const last = stored?.id === id ? stored : undefined;
  const lasting = pods.filter(({ workload, staticUid }) => (workload ? workload.kind !== 'Job' : staticUid));
  const running = uniqueBy(lasting.flatMap(podFactsOf), (pod) => JSON.stringify(pod));
  const left = last?.pods.filter((old) => !running.some(({ workload }) => workload === old.workload)) ?? [];
  const value: NodeSoftware = {
    id,
    bootId: node.bootId ?? last?.bootId,
    versions: Object.fromEntries(VERSIONS.map((version) => [version, node[version] ?? last?.versions[version]])),
    pods: running.concat(left.slice(0, Math.max(0, MOST_REMEMBERED - running.length))),
  };
  return [{ type: 'software', value }];
}

const missingFrom = (pod: RunningPod, other?: RunningPod) =>
  pod.images.filter((image) => !other?.images.includes(image));

function rollout(pod: RunningPod, earlier: RunningPod[]): StoredChange[] {
  const change = { type: 'rollout' as const, subject: pod.workload };
  const sameImages = earlier.filter((old) => missingFrom(pod, old).length === 0);
  if (sameImages.length) {
    const { revision } = sameImages[0]!;
    if (!revision || !pod.revision || sameImages.some((old) => old.revision === pod.revision)) return [];
    return [{ ...change, before: `revision ${revision}`, after: `revision ${pod.revision}` }];
  }
  const [old] = earlier;
  const replaced = old && missingFrom(old, pod);
  const images = [replaced?.length ? replaced : (old?.images ?? []), missingFrom(pod, old)];
  const short = images.map((some) => some.map(shortImage).join(', '));
  // Where only the registry or the digest changed, the short names are the same.
  const [before, after] = short[0] === short[1] ? images.map((some) => some.join(', ')) : short;
  return [{ ...change, before: before || undefined, after }];
}

/** What happened between two sets of a node's open spans, for its own timeline and for the fleet's. */
export function changesBetween(before: Span[], after: Span[], at: number, view?: NodeView) {
  const [was, is] = [softwareIn(before), softwareIn(after)];
  if (!was || was.id !== is?.id) return { ofNode: [], ofFleet: [] };
  const differ = (old?: string, now?: string) => old !== undefined && old !== now;
  const earlierPods = groupBy(was.pods, ({ workload }) => workload);
  const ofNode: StoredChange[] = [
    ...(differ(was.bootId, is.bootId) ? [{ type: 'reboot' as const }] : []),
    ...VERSIONS.filter((version) => differ(was.versions[version], is.versions[version])).map(
      (subject): StoredChange => ({
        type: 'upgrade',
        subject,
        before: was.versions[subject],
        after: is.versions[subject],
      }),
    ),
    ...is.pods.flatMap((pod) => rollout(pod, earlierPods.get(pod.workload) ?? [])),
  ];
  const isStarting = at - (view?.node?.createdAt ? Date.parse(view.node.createdAt) : was.from) < STARTING_MS;
  return { ofNode, ofFleet: ofNode.filter(({ type, before }) => type !== 'rollout' || before || !isStarting) };
}

/** The versions that the fleet's nodes have had while it was watched. */
export class KnownVersions {
  private readonly known = new Set<string>();

  /** Notes a node's versions, and gives those with which it is the first to join. */
  add({ node }: NodeView, earlier?: NodeView): StoredChange[] {
    return VERSIONS.flatMap((subject): StoredChange[] => {
      const after = node?.[subject];
      if (!after || this.known.has(`${subject} ${after}`)) return [];
      this.known.add(`${subject} ${after}`);
      const isUpgrade = earlier?.node?.uid === node.uid && earlier?.node?.[subject];
      return isUpgrade ? [] : [{ type: 'new-version', subject, after }];
    });
  }
}
