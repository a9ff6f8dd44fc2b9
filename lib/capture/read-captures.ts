import type { Catalog } from '@/lib/catalog/catalog';
import { someOf } from '@/lib/model/count';
import { groupBy } from '@/lib/model/group-by';
import type { CaptureReport } from '@/lib/model/import';
import { InputError } from '@/lib/model/input-error';
import { byName } from '@/lib/model/names';
import type { ClusterFacts } from '@/lib/model/node-view';
import type { Scan } from '@/lib/model/scan';
import { emptyCapture, type Capture, type PortHint } from './capture';
import { Limits } from './limits';
import { gather } from './merge/gather';
import { toNodeView } from './merge/node-view';
import { SetAside } from './merge/set-aside';
import { readCapture } from './read-capture';
import { scansOf } from './scan/scanned-nodes';
import { unknownsOf } from './unknowns';

type Options = { catalog: Catalog; node?: string; ports?: PortHint[] };
type Read = { facts: ClusterFacts; report: CaptureReport };

const EXPECTED =
  'Portlight reads scans, the output of ss, netstat, lsof -i, ps, sysctl, iptables, nft, ip -d link, talosctl netstat, kubectl describe and kubectl get, and logs with bind errors.';

const NO_TEXT = {
  empty: 'is empty. The command that wrote it may have failed.',
  binary: 'is a binary file. Portlight reads text in UTF-8, and tar, zip, gzip and xz archives of it.',
};

const MAX_REPLACED = 200;

export function isUnreadable({
  listings,
  processLists,
  sysctls,
  ruleListings,
  links,
  reports,
  scans,
  errors,
  objects,
  otherLogLines,
  emptyLists,
  unread,
}: Capture): boolean {
  const rows = listings.some(({ listeners, connections }) => listeners.length + connections.length > 0);
  if (
    rows ||
    processLists.length ||
    sysctls.length ||
    ruleListings.length ||
    links.length ||
    reports.some(({ fault }) => !fault) ||
    scans.length ||
    errors.length ||
    objects.length
  )
    return false;
  return unread.kept.some((range) => range.suspect) || (!listings.length && !otherLogLines && !emptyLists);
}

/** Names every such file, so that the user can mend them all at once. */
export function refuseUnreadable(captures: Capture[]) {
  const faults: string[] = [];
  const foreign: string[] = [];
  for (const { file, content, unread } of captures.filter(isUnreadable)) {
    const suspect = unread.kept.find((range) => range.suspect);
    if (content) faults.push(`${file} ${NO_TEXT[content]}`);
    else if (suspect) faults.push(`${file}:${suspect.line}: nothing could be read: ${suspect.reason}.`);
    else foreign.push(file);
  }
  if (foreign.length)
    faults.push(`${foreign.join(', ')} ${foreign.length > 1 ? 'hold' : 'holds'} nothing to read. ${EXPECTED}`);
  if (faults.length) throw new InputError(faults.join('\n'));
}

/** Turns pasted output into the facts that a diagnosis takes, and says what it could and could not read. */
export function readCaptures(files: { name: string; bytes: Uint8Array }[], options: Options): Read {
  const limits = new Limits();
  for (const { name, bytes } of files) limits.checkSize(name, bytes);
  const captures = files.map(({ name, bytes }) => readCapture(name, bytes, limits));
  refuseUnreadable(captures);
  return mergeCaptures(captures, options, limits);
}

/** As `readCaptures` reads it once it is saved. */
export const readScan = (scan: Scan, catalog: Catalog) =>
  mergeCaptures([{ ...emptyCapture('the scan'), scans: [scan] }], { catalog }, new Limits());

function filesThatDiffer(nodes: Set<string>, read: CaptureReport['read']) {
  const listings = groupBy(
    read.filter(({ format }) => /\b(?:ss|netstat|lsof|ps|scan)\b/.test(format)),
    ({ node }) => node,
  );
  return [...nodes]
    .slice(0, MAX_REPLACED)
    .map((node) => ({ node, files: [...new Set(listings.get(node)?.map(({ file }) => file))] }));
}

export function mergeCaptures(
  captures: Capture[],
  { catalog, node, ports: asked = [] }: Options,
  limits: Limits,
): Read {
  const isOnlyReport = captures.flatMap(({ reports }) => reports).length === 1;
  for (const capture of captures) {
    const given = capture.node?.chosen ? capture.node.name : (isOnlyReport && node?.trim()) || undefined;
    capture.scans.push(...scansOf(capture, catalog, given));
  }
  const setAside = new SetAside();
  const { nodes, services, pendingPods, read, guessed } = gather(captures, node?.trim() || undefined, setAside);
  const names = someOf(captures.map(({ file }) => file)) || 'the input';
  if (!nodes.length && !pendingPods.length && !setAside.list().length)
    throw new InputError(`Nothing in ${names} is about a node's ports. ${EXPECTED}`);
  limits.count(names, 'nodes', nodes.length);
  const merged = nodes.sort(byName).map((facts) => toNodeView(facts, { catalog, asked, setAside }));
  for (const { view } of merged) limits.count(names, 'different bind errors', view.bindErrors.length);
  const daemonSets = captures.flatMap(({ scans }) => scans).findLast((scan) => scan.daemonSets.length)?.daemonSets;
  const facts = { nodes: merged.map(({ view }) => view), services, pendingPods, daemonSets };
  const changed = new Set(merged.filter((entry) => entry.changed).map(({ view }) => view.name));
  return {
    facts,
    report: {
      read,
      notUnderstood: captures.flatMap(({ file, unread }) => unread.kept.map((range) => ({ file, ...range }))),
      moreNotUnderstood: captures.reduce((sum, { unread }) => sum + unread.more, 0),
      setAside: setAside.list(),
      replaced: changed.size ? filesThatDiffer(changed, read) : undefined,
      unknowns: unknownsOf(facts, { changed, guessed, kinds: new Set(read.map(({ format }) => format)) }),
    },
  };
}
