import { setImmediate as nextTurn } from 'node:timers/promises';
import ms, { type StringValue } from 'ms';
import type { Authored, History, Repeatable } from '@/lib/history/history';
import type { Finding } from '@/lib/model/finding';
import { InputError } from '@/lib/model/input-error';
import { toTime } from '@/lib/model/primitives';
import { Refusal } from '@/lib/model/refusal';
import type { ListedSilence, NewSilence, Silence } from '@/lib/model/silence';
import type { Cluster } from './cluster';
import { coverageOf } from './silence-coverage';
import { checkMatchers } from './silence-matchers';
import { WatchedCluster } from './watched-cluster';

/** Every finding is tested against each of them. */
export const MAX_MATCHER_SILENCES = 200;

function expiryOf({ duration, expiresAt }: NewSilence, now: number): string {
  const parts = duration?.match(/\d+\D/g) ?? [];
  const length = parts.reduce((sum, part) => sum + ms(part as StringValue), 0);
  if (length > ms('366d')) throw new InputError('A duration is at most 366d. Give `expiresAt` for a longer silence.');
  const end = expiresAt ? Date.parse(expiresAt) : now + length;
  if (end <= now) throw new InputError('A silence must expire in the future.');
  return toTime(end);
}

function scopeOf({ findings = [], group, matchers }: NewSilence, current: Finding[]) {
  if (matchers) return { findings, matchers };
  const ids = new Set(findings);
  const chosen = current.filter((finding) => finding.group === group || ids.has(finding.id));
  const [first] = chosen;
  if (!first)
    throw new Refusal(
      'not-found',
      group ? 'This group has no findings now.' : 'None of these findings exists any more.',
    );
  if (group) return { findings, group, title: first.title };
  return {
    findings,
    holders: Object.fromEntries(chosen.flatMap(({ id, holder }) => (holder ? [[id, holder]] : []))),
    title: chosen.length === 1 && first.node ? `${first.node}: ${first.title}` : first.title,
  };
}

/** `node` is undefined if the finding does not exist now. A list of findings ends with its last one. */
function without(silence: Silence, id: string, node: string | null | undefined): Silence | undefined {
  const { findings, except = [] } = silence;
  if (findings.length) {
    const rest = findings.filter((each) => each !== id);
    return rest.length ? { ...silence, findings: rest } : undefined;
  }
  if (node === undefined || except.some((each) => each.id === id)) return silence;
  return { ...silence, except: [...except, { id, node }] };
}

function watched(cluster: Cluster) {
  if (!(cluster instanceof WatchedCluster)) throw new InputError('An import raises no alerts, so it has no silences.');
  if (!cluster.key) throw new Refusal('unavailable', 'This cluster has not been reached yet.');
  return { cluster, key: cluster.key };
}

/** Makes, lists and lifts silences. A change has reached the cluster's findings by the time that its promise resolves. */
export class Silences {
  private readonly polling = new Set<WatchedCluster>();

  constructor(
    private readonly store: History['silences'],
    private readonly now = () => Date.now(),
  ) {}

  /** With a finding's or a group's id, only those that cover it now. */
  async list(cluster: Cluster, only: { finding?: string; group?: string } = {}): Promise<ListedSilence[]> {
    if (!(cluster instanceof WatchedCluster) || !cluster.key) return [];
    const silences = await this.load(cluster, cluster.key);
    const covered = cluster.state.tracker.bySilence();
    const isWanted = ({ id, group }: Finding) => (only.finding ?? id) === id && (only.group ?? group) === group;
    return silences
      .filter(({ id }) => !(only.finding ?? only.group) || covered.get(id)?.some(isWanted))
      .map((silence) => ({ ...silence, covers: coverageOf(covered.get(silence.id) ?? []) }));
  }

  async create(target: Cluster, request: NewSilence & Authored & Repeatable): Promise<Silence> {
    const { cluster, key } = watched(target);
    const { id, reason, author, matchers } = request;
    // Before the checks, since what a repeated request silenced may have cleared by now.
    const stored = id && (await this.load(cluster, key)).find((silence) => silence.id === id);
    if (stored) return stored;
    const expiresAt = expiryOf(request, this.now());
    if (matchers) {
      checkMatchers(matchers);
      if ((await this.store.list(key)).filter((silence) => silence.matchers).length >= MAX_MATCHER_SILENCES)
        throw new InputError(`A cluster has at most ${MAX_MATCHER_SILENCES} silences with matchers. Lift one first.`);
    }
    const scope = scopeOf(request, cluster.state.findings());
    const created = await this.store.create(key, { ...scope, id, reason, author, expiresAt });
    await this.load(cluster, key);
    return created;
  }

  /** With a finding's id, the silence goes on for the others. Gives the silence as it was, and the finding's node. */
  async lift(target: Cluster, id: string, finding?: string) {
    const { cluster, key } = watched(target);
    const node = cluster.state.findings().find((each) => each.id === finding)?.node;
    let lifted: Silence | undefined;
    await this.store.update(key, id, (silence) => {
      lifted = silence;
      return finding ? without(silence, finding, node) : undefined;
    });
    await this.load(cluster, key);
    if (!lifted) throw new Refusal('not-found', 'There is no such silence.');
    return { silence: lifted, node };
  }

  /** Silences expire, and other replicas make them. */
  poll(cluster: WatchedCluster) {
    if (!cluster.key || this.polling.has(cluster)) return;
    this.polling.add(cluster);
    this.load(cluster, cluster.key)
      // The history's status already tells of its outage. Meanwhile, silences still end on time.
      .catch(() => cluster.expireSilences(this.now()))
      .finally(() => this.polling.delete(cluster));
  }

  private async load(cluster: WatchedCluster, key: string) {
    const silences = await this.store.list(key);
    const { tracker } = cluster.state;
    // Only this first call may set them: a newer list can arrive between the turns.
    for (cluster.setSilences(silences); tracker.isBehind; cluster.setSilences(tracker.silences.all)) await nextTurn();
    return silences;
  }
}
