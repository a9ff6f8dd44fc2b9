import type { Catalog } from '@/lib/catalog/catalog';
import { someOf } from '@/lib/model/count';
import type { CaptureReport } from '@/lib/model/import';
import { InputError } from '@/lib/model/input-error';
import { byName } from '@/lib/model/names';
import type { ClusterFacts } from '@/lib/model/node-view';
import type { Capture } from './capture';
import { Limits } from './limits';
import { gather } from './merge/gather';
import { toNodeView } from './merge/node-view';
import { readCapture } from './read-capture';
import { unknownsOf } from './unknowns';

const EXPECTED =
  'Portlight reads the output of ss, netstat, lsof -i, ps, kubectl describe, kubectl get events and kubectl get -o yaml or json, and logs with bind errors.';

function isUnreadable({ listings, processLists, errors, objects, quietLines, emptyLists, gaps }: Capture): boolean {
  const rows = listings.some(({ listeners, connections }) => listeners.length + connections.length > 0);
  if (rows || processLists.length || errors.length || objects.length) return false;
  return gaps.kept.some((gap) => gap.suspect) || (!listings.length && !quietLines && !emptyLists);
}

/** Names them all, so that one more try is enough. */
function refuseUnreadable(captures: Capture[]) {
  const faults: string[] = [];
  const foreign: string[] = [];
  for (const { file, gaps } of captures.filter(isUnreadable)) {
    const suspect = gaps.kept.find((gap) => gap.suspect);
    if (suspect) faults.push(`${file}:${suspect.line}: nothing could be read: ${suspect.reason}.`);
    else foreign.push(file);
  }
  if (foreign.length)
    faults.push(`${foreign.join(', ')} ${foreign.length > 1 ? 'hold' : 'holds'} nothing to read. ${EXPECTED}`);
  if (faults.length) throw new InputError(faults.join('\n'));
}

/** Turns pasted output into the facts that a diagnosis takes, and says what it could and could not read. */
export function readCaptures(
  files: { name: string; bytes: Uint8Array }[],
  { catalog, node }: { catalog: Catalog; node?: string },
): { facts: ClusterFacts; report: CaptureReport } {
  const limits = new Limits();
  for (const { name, bytes } of files) limits.admit(name, bytes);
  const captures = files.map(({ name, bytes }) => readCapture(name, bytes, limits));
  refuseUnreadable(captures);

  const { nodes, services, pendingPods, read, guessed } = gather(captures, node?.trim() || undefined);
  const names = someOf(files.map(({ name }) => name)) || 'the input';
  if (!nodes.length && !pendingPods.length)
    throw new InputError(`Nothing in ${names} is about a node's ports. ${EXPECTED}`);
  limits.count(names, 'nodes', nodes.length);
  const merged = nodes.sort(byName).map((facts) => toNodeView(facts, catalog));
  for (const { view } of merged) limits.count(names, 'different bind errors', view.bindErrors.length);
  const facts = { nodes: merged.map(({ view }) => view), services, pendingPods };
  const changed = new Set(merged.filter((entry) => entry.changed).map(({ view }) => view.name));
  return {
    facts,
    report: {
      read,
      notUnderstood: captures.flatMap(({ file, gaps }) => gaps.kept.map((gap) => ({ file, ...gap }))),
      moreNotUnderstood: captures.reduce((sum, { gaps }) => sum + gaps.more, 0),
      unknowns: unknownsOf(facts, { changed, guessed, kinds: new Set(read.map(({ format }) => format)) }),
    },
  };
}
