import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import ms from 'ms';
import { HistoryUnavailable, type History } from '@/lib/history/history';
import type { Search } from '@/lib/history/reading/endings';
import { byName } from '@/lib/model/names';
import { toTime } from '@/lib/model/primitives';
import { Refusal } from '@/lib/model/refusal';
import type { Snapshot } from '@/lib/views/snapshot';
import type { TimeRange, Timelines } from './cluster';

const DEFAULT_RANGE_MS = ms('24h');
/** A link made on a replica whose clock is a little ahead still opens. */
const CLOCK_SLACK_MS = ms('1m');
/** A timeline that ends now is polled, and is better a little behind than absent while a large snapshot is written. */
const POLL_TIMEOUT_MS = 1000;

/** Reads one cluster's history, and refuses the moments that it does not hold. */
export class ClusterPast implements Timelines {
  /** A screen asks several things about one moment at once, and so does everyone who opens a shared link. */
  private readonly reading = new Map<number, Promise<Snapshot>>();

  constructor(
    private readonly history: History,
    private readonly knownKey: () => string | undefined,
    private readonly now: () => number,
  ) {}

  async snapshot(wanted: number): Promise<Snapshot> {
    if (wanted > this.now() + CLOCK_SLACK_MS) throw new Refusal('bad-request', `${toTime(wanted)} is in the future.`);
    const at = Math.min(wanted, this.now());
    const { key, earliest } = await this.open(at);
    if (earliest === undefined || at < earliest) {
      const start = earliest === undefined ? 'Nothing has been recorded yet' : `History begins at ${toTime(earliest)}`;
      throw new Refusal('not-found', `${start}, so ${toTime(at)} cannot be shown.`);
    }
    const read = this.reading.get(at) ?? this.read(key, at).finally(() => this.reading.delete(at));
    this.reading.set(at, read);
    return read;
  }

  private async read(key: string, at: number): Promise<Snapshot> {
    const { rows, findings, services, unwatchedSince } = await this.history.stateAt(key, at);
    rows.sort(byName);
    await nextTurn();
    return {
      moment: {
        asOf: toTime(at),
        past: true,
        unwatchedSince: unwatchedSince === undefined ? undefined : toTime(unwatchedSince),
      },
      rows,
      findings,
      services,
      labels: () => this.history.labelsAt(key, at),
      visitFacts: (visit) => this.history.visitFactsAt(key, at, visit),
      views: (nodes) => this.history.viewsAt(key, at, nodes),
    };
  }

  async node(name: string, range: TimeRange) {
    const { key, from, to } = await this.resolve(range);
    return this.history.nodeTimeline(key, name, from, to);
  }

  async fleet(range: TimeRange) {
    const { key, from, to } = await this.resolve(range);
    return this.history.fleetTimeline(key, from, to);
  }

  async endings(nodes: string[], from: number, to: number) {
    return this.history.endings(await this.currentKey(), nodes, from, to);
  }

  async firstMoments(searches: Search[]) {
    return this.history.firstMoments(await this.currentKey(), searches);
  }

  async deletedAt(node: string) {
    return this.history.deletedAt(await this.currentKey(), node);
  }

  /** The live Exposure screen asks for this, and must work without history. */
  async firstSeen(upTo = this.now()) {
    if (!this.knownKey()) return undefined;
    const read = this.currentKey()
      .then((key) => this.history.firstSeen(key, upTo))
      .catch((error) => (error instanceof HistoryUnavailable ? undefined : Promise.reject(error)));
    return Promise.race([read, sleep(2 * POLL_TIMEOUT_MS, undefined, { ref: false })]);
  }

  private async currentKey() {
    return (await this.open(this.now(), { polled: true })).key;
  }

  private async resolve(range: TimeRange) {
    const to = Math.min(range.to ?? Infinity, this.now());
    if (range.from !== undefined && range.from > to)
      throw new Refusal('bad-request', '`from` must lie before `to`, and in the past.');
    const { key, earliest = to } = await this.open(to, { polled: range.to === undefined });
    return { key, to, from: range.from ?? Math.min(Math.max(to - (range.span ?? DEFAULT_RANGE_MS), earliest), to) };
  }

  private async open(at: number, { polled = false } = {}) {
    const { retentionMs } = this.history.status();
    if (at < this.now() - retentionMs) {
      const kept = `history is kept for ${ms(retentionMs, { long: true })}`;
      throw new Refusal(
        'expired',
        `This link has expired: it shows ${toTime(at)}, and ${kept}. Incidents are kept for good.`,
      );
    }
    const key = this.knownKey();
    if (!key) throw new Refusal('unavailable', 'This cluster has never been reached, so it has no history yet.');
    const flushed = this.history.flush(at);
    await (polled ? Promise.race([flushed, sleep(POLL_TIMEOUT_MS, undefined, { ref: false })]) : flushed);
    return { key, earliest: await this.history.earliest(key) };
  }
}
