import { existsSync } from 'node:fs';
import { loadCatalog } from '@/lib/catalog/catalog-file';
import { sawEverything, type Comparison } from '@/lib/model/compare';
import { InputError } from '@/lib/model/input-error';
import { timeSchema } from '@/lib/model/primitives';
import { compare } from '@/lib/views/compare/compare';
import { statAll } from './input-files';
import { lengthAgo, momentOf } from './listing/moment';
import { COULD_NOT_SEE, Remote, ServerUnseen, type RemoteFlags } from './remote';
import { printComparison } from './terminal/comparison';
import { safeJson, safeText } from './terminal/safe-text';

type Choices = Partial<
  Record<'selector' | 'node' | `${'before' | 'after'}${'Pool' | 'Node'}` | 'beforeCluster', string>
>;
export type DiffFlags = RemoteFlags & Choices & { poolLabel?: string; catalog?: string; output: string };
type Result = { comparison?: Comparison; problems: string[] };

const isMoment = (text: string) =>
  text === 'now' || lengthAgo(text) !== undefined || timeSchema.safeParse(text).success;

async function ofMoments(before: string, after: string, flags: DiffFlags): Promise<Result> {
  const bad = [before, after].find((text) => !isMoment(text));
  if (bad !== undefined)
    throw new InputError(
      `With --server, "${bad}" must be a moment: a time such as 2026-03-02T09:30:00Z, an age such as 2h, or now.`,
    );
  const { selector, node, beforePool, afterPool, beforeNode, afterNode, beforeCluster } = flags;
  try {
    const remote = await Remote.open(flags);
    const timeOf = (text: string) => momentOf(remote, text === 'now' ? '0s' : text);
    const choices = { selector, node, beforePool, afterPool, beforeNode, afterNode, beforeCluster };
    // The present is asked for as such, so that it needs no history.
    const otherNodes = beforeCluster || beforePool !== afterPool || beforeNode !== afterNode;
    const moments = {
      before: before === 'now' && after === 'now' && otherNodes ? undefined : await timeOf(before),
      at: after === 'now' ? undefined : await timeOf(after),
    };
    return { comparison: await remote.json<Comparison>('/compare', { ...choices, ...moments }), problems: [] };
  } catch (error) {
    if (error instanceof ServerUnseen) return { problems: [error.message] };
    throw error;
  }
}

async function ofCaptures(before: string, after: string, flags: DiffFlags): Promise<Result> {
  if (before === '-' && after === '-') throw new InputError('Standard input can give one capture, but not both.');
  if (flags.beforeCluster) throw new InputError('--before-cluster needs --server.');
  if ([before, after].every((text) => isMoment(text) && !existsSync(text)))
    throw new InputError('To compare two moments, give --server.');
  await statAll([before, after]);

  const { CapturedCluster } = await import('./captured-cluster');
  const open = (path: string) =>
    CapturedCluster.open({ from: [path], catalog: flags.catalog, poolLabel: flags.poolLabel });
  const earlier = await open(before);
  const later = after === before ? earlier : await open(after);
  const comparison = await compare(
    { cluster: before, snapshot: earlier.snapshot, captured: true, pool: flags.beforePool, node: flags.beforeNode },
    { cluster: after, snapshot: later.snapshot, captured: true, pool: flags.afterPool, node: flags.afterNode },
    { selector: flags.selector, node: flags.node, catalog: await loadCatalog(flags.catalog) },
  );
  return { comparison, problems: [...new Set([earlier.problem, later.problem])].flatMap((problem) => problem ?? []) };
}

export async function diff(before: string, after: string, flags: DiffFlags, serverIsTyped: boolean) {
  // A pipeline often sets PORTLIGHT_SERVER for all its steps, also those that compare files.
  const asksServer = serverIsTyped || (flags.server !== undefined && isMoment(before) && isMoment(after));
  const { comparison, problems } = await (asksServer ? ofMoments : ofCaptures)(before, after, flags);
  for (const problem of problems) process.stderr.write(`portlight: ${safeText(problem)}\n`);

  const whole = comparison !== undefined && problems.length === 0 && sawEverything(comparison);
  process.exitCode = comparison?.changes.length ? 1 : whole ? 0 : COULD_NOT_SEE;
  if (flags.output === 'json') process.stdout.write(safeJson({ changes: [], ...comparison, problem: problems[0] }));
  else if (comparison) process.stdout.write(printComparison(comparison, whole));
}
