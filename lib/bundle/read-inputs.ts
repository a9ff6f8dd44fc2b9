import { ClusterObjects } from '@/lib/capture/merge/cluster-objects';
import { isUnreadable, mergeCaptures, refuseUnreadable } from '@/lib/capture/read-captures';
import { someOf } from '@/lib/model/count';
import { distinctName } from '@/lib/model/file-names';
import { groupBy } from '@/lib/model/group-by';
import { describeSkipped, type CaptureReport, type ImportPreview } from '@/lib/model/import';
import { InputError } from '@/lib/model/input-error';
import { compareText } from '@/lib/model/compare-text';
import { Collection, type Member } from './collection';
import { applyChosenNodes, inputOf } from './given-node';
import { judgeByCommand, judgeLog, judgePodLists } from './judge';
import { nameNodes } from './name-nodes';
import { showsState } from './read-member';
import { SKIPPED } from './role';
import { Unpacker, type Input } from './unpack';

type Options = Parameters<typeof mergeCaptures>[1] & {
  /** The node of an input, by the input's name. It is read only once all inputs have been. */
  chosen?: ReadonlyMap<string, string>;
  /** Leaves out a file that would refuse the whole input. */
  skipUnreadable?: boolean;
};

const MAX_UNREADABLE = 200;

/** Of two listings of a node the later holds, so a bundle's files need an order that is the same in every archive. */
function inOrder(members: Member[]): Member[] {
  const inputs = new Map([...new Set(members.map(inputOf))].map((name, at) => [name, at]));
  const placeOf = (member: Member) => inputs.get(inputOf(member))!;
  const sortKey = ({ name }: Member) => name.replaceAll('before', '0');
  return members.toSorted((a, b) => placeOf(a) - placeOf(b) || compareText(sortKey(a), sortKey(b)));
}

function nodesByInput(members: Member[], read: CaptureReport['read']): ImportPreview['files'] {
  const inputs = new Map(members.map((member) => [member.name, inputOf(member)]));
  return Array.from(
    groupBy(read, ({ file }) => inputs.get(file)!),
    ([name, parts]) => ({ name, nodes: [...new Set(parts.flatMap(({ node }) => node ?? []))] }),
  );
}

/** Reads files, folders and archives into the facts that a diagnosis takes. */
export async function readInputs(inputs: AsyncIterable<Input> | Iterable<Input>, options: Options) {
  const collection = new Collection();
  const unpacker = new Unpacker(collection.bundleLimits, collection);
  const names = new Set<string>();
  for await (const input of inputs) {
    const name = input.inFolder ? input.name : distinctName(input.name, names);
    names.add(input.inFolder ? name.split('/')[0]! : name);
    await unpacker.walk({ ...input, name });
  }
  const isSkipped = ({ bundle, capture }: Member) => options.skipUnreadable && !bundle && isUnreadable(capture!);
  const members = inOrder(collection.finish().filter((member) => !isSkipped(member)));
  refuseUnreadable(members.flatMap(({ bundle, capture }) => (bundle ? [] : capture!)));

  const commands = new Map(
    members.map(({ name, fact }) => [name.replace(/-info\.json$/, '.txt'), fact] as const).filter(([, fact]) => fact),
  );
  const objects = new ClusterObjects(members.flatMap(({ capture }) => capture?.objects ?? []));
  for (const member of members) {
    const command = commands.get(member.name);
    if (member.capture && command) judgeByCommand(member.capture, command);
    judgeLog(member, objects, options.catalog);
  }
  judgePodLists(members);
  nameNodes(members, [...objects.nodes.values()], options.node?.trim() || undefined);
  if (options.chosen) applyChosenNodes(members, options.chosen);

  const withSs = new Set(
    members.flatMap(({ role, capture }) => (capture?.listings[0]?.tool === 'ss' ? role.machine : [])),
  );
  const unreadable: CaptureReport['notUnderstood'] = [];
  const captures = members.flatMap(({ name: file, bundle, role, capture, fault }) => {
    if (!bundle) return capture!;
    if (role.kind === 'hostname' || role.kind === 'command') return [];
    const suspects = capture?.unread.kept.filter(({ suspect }) => suspect) ?? [];
    const hasFacts = capture && (showsState(capture) || capture.errors.length > 0);
    if (hasFacts && !(role.unless && withSs.has(role.machine))) {
      // Prose is expected in a bundle, and would bury the lines that matter.
      capture.unread.kept.splice(0, Infinity, ...suspects);
      capture.unread.more = 0;
      return capture;
    }
    const faults = fault
      ? [{ line: 1, lastLine: 1, reason: `skipped, because ${fault}`, suspect: true }]
      : hasFacts
        ? []
        : suspects;
    collection.skip(faults.length ? 'unreadable' : 'other');
    unreadable.push(...faults.slice(0, 1).map((range) => ({ file, ...range })));
    return [];
  });

  const skipped = Object.entries(SKIPPED).flatMap(([key, reason]) => {
    const count = collection.skipped.get(key as keyof typeof SKIPPED);
    return count ? { reason, count } : [];
  });
  if (!captures.length) {
    const faults = unreadable.slice(0, 10).map(({ file, reason }) => `\n${file}: ${reason}.`);
    const found = skipped.length ? describeSkipped(skipped) : 'There is no file in it.';
    throw new InputError(`Nothing in ${someOf([...names])} is about a node's ports. ${found}${faults.join('')}`);
  }
  const { facts, report } = mergeCaptures(captures, options, collection.limits);
  report.notUnderstood.push(...unreadable.slice(0, MAX_UNREADABLE));
  report.moreNotUnderstood += Math.max(0, unreadable.length - MAX_UNREADABLE);
  const inputsRead = nodesByInput(members, report.read);
  return { facts, report: skipped.length ? { ...report, skipped } : report, names: [...names], inputs: inputsRead };
}
