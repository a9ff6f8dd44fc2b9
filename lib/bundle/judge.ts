// What a bundle's files prove once all of them are known.
import type { Capture } from '@/lib/capture/capture';
import type { ClusterObjects } from '@/lib/capture/merge/cluster-objects';
import { parseCommand } from '@/lib/capture/shell/command';
import { selectionOf } from '@/lib/capture/sockets/coverage';
import type { Catalog } from '@/lib/catalog/catalog';
import { groupsOf } from '@/lib/model/group-by';
import { qualifiedName } from '@/lib/model/names';
import { metadataOf } from '@/lib/objects/raw';
import { foldersOf, type Member } from './collection';

const NETWORK_UNKNOWN = "it is in a pod's log, and the input does not show that the pod runs on a node's network";

/** A log was written before the sockets beside it were listed, and a pod's log says nothing of any other program. */
export function judgeLog({ role, capture }: Member, objects: ClusterObjects, catalog: Catalog) {
  if (!capture) return;
  const { kind, pod, previous } = role;
  for (const { error, old } of capture.errors) if (old || kind === 'log' || pod) error.beforeListing = true;
  if (!pod) return;

  const listed = objects.pods.get(qualifiedName(pod));
  const isDown = listed?.containers.some(({ ready }) => !ready);
  // A node's own files have no Pod objects beside them, but the catalog's components all use the node's network.
  const isComponent = [/-[^-]+$/, /(?:-[^-]+){2}$/].some((suffix) => catalog.named(pod.name.replace(suffix, '')));
  const location = objects.locationOf(pod);
  const isKnown = location ? listed || location.hostNetwork === false : role.machine && isComponent;
  capture.logHosts.clear();
  for (const captured of capture.errors) {
    Object.assign(captured, { origin: { pod }, old: previous && !isDown });
    Object.assign(captured.error, { pod, pid: undefined, reason: undefined });
    if (!isKnown) captured.error.setAside ??= NETWORK_UNKNOWN;
  }
}

/**
 * Collectors write one file for each namespace, and most take only some. None takes kube-public, which has no pods,
 * unless it takes all.
 */
export function judgePodLists(members: Member[]) {
  const lists = members.filter(({ role }) => role.kind === 'objects');
  const whole = new Set(
    lists.flatMap(({ name }) =>
      /\/(?:pods\/kube-public|kube-public\/pods)\.\w+$/.test(name) ? foldersOf(name)[1]! : [],
    ),
  );
  const isBroken = ({ capture }: Member) => !capture || capture.unread.kept.some(({ suspect }) => suspect);
  const lacksSome = members.some((member) => /\/pods\b/.test(member.name) && !member.role.pod && isBroken(member));
  for (const { name, capture } of lists) {
    const pods = capture?.objects.filter(({ raw }) => raw.kind === 'Pod') ?? [];
    const namespaces = groupsOf(pods, ({ raw }) => String(metadataOf(raw).namespace)).length;
    for (const pod of pods)
      if (lacksSome) pod.listsAll = false;
      else if (namespaces === 1) pod.listsAll ??= whole.has(foldersOf(name)[1]!);
  }
}

/** Troubleshoot runs any command that its spec gives, and records it in a file beside the output. */
export function judgeByCommand(capture: Capture, typed: string) {
  const { runs, filters } = parseCommand(typed.replace(/^\S*sh -c /, ''));
  const isWhole =
    !filters && runs.every((run) => run.shows === 'all' && (run.tool === 'ps' || selectionOf(run).everyListener));
  if (/\b(?:netns exec|nsenter)\b/.test(typed))
    Object.assign(capture, { listings: [], ruleListings: [], links: [], sysctls: [] });
  if (isWhole) return;
  for (const listing of capture.listings) listing.completeFor = [];
  for (const list of capture.processLists) list.complete = false;
  for (const listing of capture.ruleListings) listing.whole = false;
}
