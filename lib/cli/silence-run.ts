import type { FindingsResponse } from '@/lib/model/api';
import { plural } from '@/lib/model/count';
import { InputError } from '@/lib/model/input-error';
import { formatMatcher, type ListedSilence, type Matcher, type NewSilence, type Silence } from '@/lib/model/silence';
import { Remote, reportUnseenServer, warn, type RemoteFlags } from './remote';
import { Page } from './terminal/page';
import { safeJson } from './terminal/safe-text';

type Flags = RemoteFlags & { output: string };
type AddFlags = Flags & { reason: string; duration: string; until?: string };

const MATCHER = /^\s*([^\s=!~]+)\s*(=~|!~|!=|==?)\s*(?:"(.*)"|(.*))$/s;

/** As amtool takes one, and as `silence list` prints it. */
export function parseMatcher(text: string): Matcher | undefined {
  const [, name, operator = '', quoted, plain] = MATCHER.exec(text) ?? [];
  if (!name) return undefined;
  return { name, value: quoted ?? plain!, isRegex: operator.endsWith('~'), isEqual: !operator.startsWith('!') };
}

async function scopeOf(
  remote: Remote,
  targets: string[],
): Promise<Pick<NewSilence, 'matchers' | 'group' | 'findings'>> {
  const matchers = targets.flatMap((target) => parseMatcher(target) ?? []);
  if (matchers.length === targets.length) return { matchers };
  if (matchers.length) throw new InputError('Give either ids or matchers, not both.');
  for (const id of targets) {
    const { findings } = await remote.json<FindingsResponse>('/findings', { id, state: 'all', limit: '1' });
    if (findings.length === 0)
      throw new InputError(
        `No finding or group in ${remote.cluster.name} has the id "${id}". A matcher is written as node=web-1.`,
      );
    if (findings[0]!.group !== id) continue;
    if (targets.length > 1) throw new InputError(`${id} is a group. A silence takes one group, and nothing beside it.`);
    return { group: id };
  }
  return { findings: targets };
}

function printSilences(silences: ListedSilence[]) {
  const page = new Page();
  const rows = silences.map(({ id, expiresAt, covers, matchers, title, reason, author }) => [
    id,
    expiresAt.replace(/\.\d+/, ''),
    `${plural(covers.findingCount, 'finding')} on ${plural(covers.nodeCount, 'node')}`,
    matchers?.map(formatMatcher).join(' ') ?? title ?? '<none>',
    author ?? '<none>',
    reason,
  ]);
  page.table(['SILENCE', 'UNTIL', 'COVERS', 'WHAT', 'BY', 'REASON'], rows);
  process.stdout.write(String(page));
}

const inForce = async (remote: Remote) => (await remote.json<{ silences: ListedSilence[] }>('/silences')).silences;
const withServer = (flags: RemoteFlags, work: (remote: Remote) => Promise<unknown>) =>
  Remote.open(flags)
    .then(work)
    .then(() => {}, reportUnseenServer);

export const addSilence = (targets: string[], { reason, duration, until, ...flags }: AddFlags) =>
  withServer(flags, async (remote) => {
    const request = { ...(await scopeOf(remote, targets)), reason, ...(until ? { expiresAt: until } : { duration }) };
    const created = await remote.json<Silence>('/silences', {}, request);
    const listed = (await inForce(remote)).filter(({ id }) => id === created.id);
    if (flags.output === 'json') process.stdout.write(safeJson(listed[0] ?? created));
    else printSilences(listed);
    if (!listed[0]?.covers.findingCount) warn('Warning: it covers no finding now.');
  });

export const listSilences = (flags: Flags) =>
  withServer(flags, async (remote) => {
    const silences = await inForce(remote);
    if (flags.output === 'json') process.stdout.write(safeJson({ silences }));
    else if (silences.length) printSilences(silences);
    else warn(`No silences in ${remote.cluster.name}.`);
  });

export const liftSilences = (ids: string[], flags: RemoteFlags) =>
  withServer(flags, async (remote) => {
    const known = new Set((await inForce(remote)).map(({ id }) => id));
    const unknown = ids.find((id) => !known.has(id));
    if (unknown !== undefined)
      throw new InputError(`${remote.cluster.name} has no silence "${unknown}", so none was lifted.`);
    for (const id of new Set(ids)) {
      await remote.delete(`/silences/${id}`);
      process.stdout.write(`Lifted ${id}.\n`);
    }
  });
