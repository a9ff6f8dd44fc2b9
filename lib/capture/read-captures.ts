import type { Catalog } from '@/lib/catalog/catalog';
import type { CaptureReport } from '@/lib/model/import';
import { InputError } from '@/lib/model/input-error';
import type { ClusterFacts } from '@/lib/model/node-view';
import type { Capture } from './capture';
import { Limits } from './limits';
import { gather } from './merge/gather';
import { toNodeView } from './merge/node-view';
import { readCapture } from './read-capture';
import { unknownsOf } from './unknowns';

const EXPECTED =
  'Portlight reads the output of ss, netstat, lsof -i, ps, kubectl describe, kubectl get events and kubectl get -o yaml or json, and logs with bind errors.';

function refuseIfEmpty({ file, listings, processLists, errors, objects, quietLines, emptyLists, gaps }: Capture) {
  const rows = listings.some(({ listeners, connections }) => listeners.length + connections.length > 0);
  if (rows || processLists.length || errors.length || objects.length) return;
  const suspect = gaps.kept.find((gap) => gap.suspect);
  if (suspect) throw new InputError(`${file}:${suspect.line}: nothing could be read: ${suspect.reason}.`);
  if (!listings.length && !quietLines && !emptyLists)
    throw new InputError(`${file} holds nothing to read. ${EXPECTED}`);
}

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** Turns pasted output into the facts that a diagnosis takes, and says what it could and could not read. */
export function readCaptures(
  files: { name: string; bytes: Uint8Array }[],
  { catalog, node }: { catalog: Catalog; node?: string },
): { facts: ClusterFacts; report: CaptureReport } {
  const limits = new Limits();
  for (const { name, bytes } of files) limits.admit(name, bytes);
  const captures = files.map(({ name, bytes }) => readCapture(name, bytes, limits));
  captures.forEach(refuseIfEmpty);

  const { nodes, services, pendingPods, read, guessed } = gather(captures, node?.trim() || undefined);
  const names = files.map(({ name }) => name).join(', ') || 'the input';
  if (!nodes.length && !pendingPods.length)
    throw new InputError(`Nothing in ${names} is about a node's ports. ${EXPECTED}`);
  limits.count(names, 'nodes', nodes.length);
  const merged = nodes.sort((a, b) => byName(a.name, b.name)).map((facts) => toNodeView(facts, catalog));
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
