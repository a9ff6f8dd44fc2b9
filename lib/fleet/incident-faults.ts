import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import ms from 'ms';
import type { StoredFault, StoredFaults } from '@/lib/history/database/stored-faults';
import { HistoryUnavailable, type StoredIncident } from '@/lib/history/history';
import { isSeen } from '@/lib/model/sight';
import type { Cluster } from './cluster';
import type { Fleet } from './fleet';
import { followEndings } from './incident-endings';
import { findOnsets } from './incident-onset';
import { isOver, isStillHeld } from './incident-squatter';
import { TimesOfFaults, type Present } from './incident-times';

const LONGEST_PERIOD_MS = ms('5m');

async function presentOf(cluster: Cluster, { faults, nodes, frozenAt }: StoredFaults) {
  const { moment, findings, views } = await cluster.snapshot();
  // In an outage they may come from history, which is slow, and they say nothing of the present.
  const byName = new Map((moment.unwatchedSince ? [] : await views(nodes)).map((view) => [view.name, view]));
  const viewOf = ({ node }: StoredFault) => byName.get(node ?? '');
  const openSince = new Map(findings.map(({ id, since }) => [id, since ? Date.parse(since) : frozenAt]));
  const held = faults.filter((fault) => {
    const view = viewOf(fault);
    return fault.squatter && view && isSeen(view) && !openSince.has(fault.id) && isStillHeld(fault.squatter, view);
  });
  const present: Present = {
    seenAt: Date.parse(moment.unwatchedSince ?? moment.asOf),
    heardAt: new Map([...byName].flatMap(([name, { heardAt }]) => (heardAt ? [[name, Date.parse(heardAt)]] : []))),
    openSince,
    stillHeld: new Set(held.map(({ id }) => id)),
  };
  function mayBeOver(fault: StoredFault) {
    const view = viewOf(fault);
    return view ? isOver(fault, view) : !moment.unwatchedSince;
  }
  return { ...present, mayBeOver };
}

/**
 * Keeps with each incident when its faults began and ended, so that it can still say so after retention.
 * All of it follows from history, so replicas that overwrite each other's copy lose nothing.
 */
export class IncidentFaults {
  private readonly known = new LRUCache<string, StoredFaults>({ max: 8 });
  /** Everyone on a call polls the same incident. */
  private readonly reading = new Map<string, Promise<TimesOfFaults | undefined>>();

  constructor(
    private readonly fleet: Fleet,
    private readonly readWhole: (id: string) => Promise<StoredIncident | undefined> = fleet.history.incidents.get,
  ) {}

  /** As of now. Undefined if there is no such incident. */
  times(id: string): Promise<TimesOfFaults | undefined> {
    const read = this.reading.get(id) ?? this.follow(id).finally(() => this.reading.delete(id));
    this.reading.set(id, read);
    return read;
  }

  /** Follows the incidents that nobody may open before their history has expired. */
  async followAll() {
    const { incidents } = this.fleet.history;
    for (const { id, clusterKey } of await incidents.unsettled()) {
      const before = this.clusterOf(clusterKey) && ((await incidents.faults(id)) ?? (await this.ofOlderIncident(id)));
      if (before) await incidents.setFaults(id, (await this.advance(before)).faults);
    }
  }

  forget(id: string) {
    this.known.delete(id);
  }

  private async follow(id: string) {
    const { incidents } = this.fleet.history;
    const before = this.known.get(id) ?? (await incidents.faults(id)) ?? (await this.ofOlderIncident(id));
    if (!before) return undefined;
    await nextTurn();
    const { faults, present } = await this.advance(before);
    try {
      if (!isDeepStrictEqual({ ...before, readUntil: 0 }, { ...faults, readUntil: 0 }))
        await incidents.setFaults(id, faults);
      this.known.set(id, faults);
    } catch (error) {
      // An incident must open on a full disk too. The next reading finds the same again.
      if (!(error instanceof HistoryUnavailable)) throw error;
    }
    return new TimesOfFaults(faults, present);
  }

  private async advance(before: StoredFaults) {
    const cluster = this.clusterOf(before.clusterKey);
    const present = cluster && (await presentOf(cluster, before));
    return {
      present,
      faults: present && cluster.timelines ? await followEndings(before, cluster.timelines, present) : before,
    };
  }

  private async ofOlderIncident(id: string) {
    const incident = await this.readWhole(id);
    return incident && findOnsets(incident, incident.clusterKey, this.clusterOf(incident.clusterKey)?.timelines);
  }

  private clusterOf(clusterKey: string) {
    return this.fleet.clusters().find(({ key }) => key === clusterKey);
  }
}

export function keepFollowingIncidents(fleet: Fleet, onError: (error: unknown) => void) {
  const faults = new IncidentFaults(fleet);
  const follow = () => fleet.history.isWriter() && faults.followAll().catch(onError);
  setInterval(follow, Math.min(fleet.history.status().retentionMs / 5, LONGEST_PERIOD_MS)).unref();
}
