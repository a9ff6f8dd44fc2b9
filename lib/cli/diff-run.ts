import { existsSync } from 'node:fs';
import ms from 'ms';
import { loadCatalog } from '@/lib/catalog/catalog-file';
import { sawEverything, type Comparison } from '@/lib/model/compare';
import { InputError } from '@/lib/model/input-error';
import { timeSchema, toTime } from '@/lib/model/primitives';
import { compare } from '@/lib/views/compare/compare';
import { statAll } from './input-files';
import { COULD_NOT_SEE, Remote, ServerUnseen, type RemoteFlags } from './remote';
import { printComparison } from './terminal/comparison';
import { safeJson, safeText } from './terminal/safe-text';

type Choices = Partial<
  Record<'selector' | 'node' | `${'before' | 'after'}${'Pool' | 'Node'}` | 'beforeCluster', string>
>;
export type DiffFlags = RemoteFlags & Choices & { poolLabel?: string; catalog?: string; output: string };
type Result = { comparison?: Comparison; problems: string[] };

const AGE = /^\d+(\.\d+)?[smhdw]$/;
const isMoment = (text: string) => text === 'now' || AGE.test(text) || timeSchema.safeParse(text).success;

async function ofMoments(before: string, after: string, flags: DiffFlags): Promise<Result> {
  const bad = [before, after].find((text) => !isMoment(text));
  if (bad !== undefined)
    throw new InputError(
      `With --server, "${bad}" must be a moment: a time such as 2026-03-02T09:30:00Z, an age such as 2h, or now.`,
    );
  const { selector, node, beforePool, afterPool, beforeNode, afterNode, beforeCluster } = flags;
  try {
    const remote = await Remote.open(flags);
    const { frozenAt } = remote.cluster;
    const now = frozenAt ? Date.parse(frozenAt) : Date.now();
    const timeOf = (text: string) =>
      text === 'now' ? toTime(now) : AGE.test(text) ? toTime(now - ms(text as ms.StringValue)) : text;
    const choices = { selector, node, beforePool, afterPool, beforeNode, afterNode, beforeCluster };
    // The present is asked for as such, since this machine's clock may differ from the server's.
    const otherNodes = beforeCluster || beforePool !== afterPool || beforeNode !== afterNode;
    const moments = {
      before: before === 'now' && after === 'now' && otherNodes ? undefined : timeOf(before),
      at: after === 'now' ? undefined : timeOf(after),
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
