import { IMAGE, LABEL, NO_LABEL } from '@/lib/model/lead';
import type { NodeFacts } from '@/lib/model/node-facts';
import { forEachSoftware, SOURCES, type Source } from './attributes';
import type { Counts } from './chance';

/** `signature` is the same for two values that are on exactly the same nodes. */
type Nodes = { faulty: number; healthy: number; signature: number };
type Count = Nodes & { source: Source; workload?: string; lastNode: number };
export type Candidate = Counts &
  Pick<Count, 'source' | 'workload' | 'signature'> & { attribute: string; value: string };

/** Scatters node numbers, so that the sums of two different sets of them differ. */
function scatter(node: number): number {
  const mixed = Math.imul(node ^ (node >>> 7), 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0;
}

/** Counts the faulty and the healthy nodes that have each value. */
export class Tally {
  private readonly software = new Map<string, Map<string, Count>>();
  private readonly labels = new Map<string, Map<string, Count>>();
  private readonly known = new Map(
    SOURCES.map((source): [Source, Nodes] => [source, { faulty: 0, healthy: 0, signature: 0 }]),
  );
  private added = 0;

  add(facts: NodeFacts, side: 'faulty' | 'healthy') {
    const node = ++this.added;
    const mark = scatter(node);
    const include = (nodes: Nodes) => {
      nodes[side]++;
      nodes.signature += mark;
    };
    const count = (source: Source, name: string, value: string, workload?: string) => {
      const names = source === 'labels' ? this.labels : this.software;
      const values = names.get(name) ?? names.set(name, new Map()).get(name)!;
      let found = values.get(value);
      if (!found) values.set(value, (found = { faulty: 0, healthy: 0, signature: 0, source, workload, lastNode: 0 }));
      if (found.lastNode !== node) include(found);
      found.lastNode = node;
    };
    for (const [source, nodes] of this.known) if (facts[source]) include(nodes);
    forEachSoftware(facts, count);
    for (const key in facts.labels) count('labels', key, facts.labels[key]!);
  }

  images(): string[] {
    return [...(this.software.get(IMAGE)?.keys() ?? [])];
  }

  /** Every value that enough nodes have for it to be a lead, wherever they are. */
  *candidates(): Generator<Candidate> {
    for (const [attribute, values] of this.software)
      for (const [value, count] of values) yield* this.candidate(attribute, value, count);
    for (const [key, values] of this.labels) {
      const lacking = { ...this.known.get('labels')!, source: 'labels' as const };
      for (const [value, count] of values) {
        yield* this.candidate(LABEL + key, value, count);
        for (const field of ['faulty', 'healthy', 'signature'] as const) lacking[field] -= count[field];
      }
      yield* this.candidate(LABEL + key, NO_LABEL, lacking);
    }
  }

  private candidate(attribute: string, value: string, count: Omit<Count, 'lastNode'>): Candidate[] {
    const { faulty, healthy, signature, source, workload } = count;
    const { faulty: faultyTotal, healthy: healthyTotal } = this.known.get(source)!;
    if (faultyTotal === 0 || healthyTotal === 0 || faulty + healthy < faultyTotal / 2) return [];
    return [{ attribute, value, faulty, healthy, faultyTotal, healthyTotal, signature, source, workload }];
  }
}
