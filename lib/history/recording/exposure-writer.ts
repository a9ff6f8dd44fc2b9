import { escapeText, unescapeText } from '@/lib/history/database/encoding';
import { slices } from '@/lib/history/database/slices';
import { OPEN, type Queries } from '@/lib/history/database/tables';
import { revision, writeVersions, type Revision } from '@/lib/history/database/versions';
import { exposureKey, isBeyondLoopback, RANDOM_PORT } from '@/lib/model/binding';
import type { Cell, NodeRow, PortUsers } from '@/lib/model/matrix';
import { qualifiedName } from '@/lib/model/names';
import type { Service } from '@/lib/model/objects';
import { DEFAULT_EPHEMERAL_RANGE } from '@/lib/model/port';
import { plain } from './node-writer';

/** Takes the place of a node's name for the ports that Services open. */
const SERVICES = Symbol();

function keysOf(cells: Cell[], users: PortUsers[] = []): string[] {
  return cells.flatMap((cell, index) =>
    (users[index]?.bindings ?? []).filter(isBeyondLoopback).flatMap(({ owner, ephemeral }) => {
      if (!ephemeral) return exposureKey(cell, owner);
      const asRandom = exposureKey({ ...cell, port: RANDOM_PORT }, owner);
      const mayBeChosen = cell.protocol === 'tcp' && cell.port < DEFAULT_EPHEMERAL_RANGE.from;
      return mayBeChosen ? [asRandom, exposureKey(cell, owner)] : asRandom;
    }),
  );
}

/** Records the periods in which a port and owner were open beyond loopback on any node of a cluster. */
export class ExposureWriter {
  private readonly byNode = new Map<string | symbol, string[][]>();
  private readonly counts = new Map<string, number>();
  private readonly touched = new Set<string>();
  /** Alike nodes share their users, and so these. */
  private readonly patternKeys = new WeakMap<PortUsers[], string[]>();
  private readonly revisions: Revision<true>[] = [];

  /** `recorded` are the keys whose period is open in the database. */
  private constructor(private readonly recorded: Set<string>) {
    for (const key of recorded) this.touched.add(key);
  }

  static async open(queries: Queries, clusterId: number) {
    const open = await queries
      .selectFrom('exposures')
      .select('subject')
      .where('cluster_id', '=', clusterId)
      .where('ended_at', '=', OPEN)
      .execute();
    return new ExposureWriter(new Set(open.map(({ subject }) => unescapeText(subject))));
  }

  setNode(name: string, row: NodeRow | undefined) {
    if (!row?.users) return this.replace(name, []);
    const { cells, randomCells } = row.users;
    if (!this.patternKeys.has(cells)) this.patternKeys.set(cells, keysOf(row.cells, cells));
    this.replace(name, [this.patternKeys.get(cells)!, [...new Set(keysOf(row.randomCells, randomCells))]]);
  }

  setServices(services: Service[]) {
    const keys = services.flatMap((service) =>
      service.ports.flatMap((port) => (port.via === 'external-ip' ? [] : exposureKey(port, qualifiedName(service)))),
    );
    this.replace(SERVICES, [keys]);
  }

  /** Call it once all nodes of a moment are set, so that a port which moves between nodes stays open. */
  endMoment(at: number) {
    for (const key of this.touched) {
      const isOpen = this.counts.has(key);
      if (isOpen === this.recorded.has(key)) continue;
      this.recorded[isOpen ? 'add' : 'delete'](key);
      this.revisions.push(revision(escapeText(key), at, isOpen || undefined));
    }
    this.touched.clear();
  }

  async write(queries: Queries, clusterId: number) {
    for (const slice of slices(this.revisions.splice(0)))
      await writeVersions(queries, 'exposures', clusterId, slice, plain);
  }

  private replace(name: string | symbol, lists: string[][]) {
    const earlier = this.byNode.get(name) ?? [];
    for (const keys of earlier) if (!lists.includes(keys)) this.count(keys, -1);
    for (const keys of lists) if (!earlier.includes(keys)) this.count(keys, 1);
    if (lists.length) this.byNode.set(name, lists);
    else this.byNode.delete(name);
  }

  private count(keys: string[], step: number) {
    for (const key of keys) {
      const count = (this.counts.get(key) ?? 0) + step;
      if (count) this.counts.set(key, count);
      else this.counts.delete(key);
      if (count <= 1) this.touched.add(key);
    }
  }
}
