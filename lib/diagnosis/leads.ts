import type { Verdict } from '@/lib/model/finding';
import { portKey, type Port } from '@/lib/model/port';
import { readComplaints, type Complaint } from './complaints';
import type { Peers } from './peers';
import { readProbes, type Reading } from './probes';
import type { Scene } from './scene';

/** Rules run in order of precedence. Each takes the leads that its findings explain, so one cause is one finding. */
export type Rule = (scene: Scene, leads: Leads, peers: Peers) => Omit<Verdict, 'node' | 'group'>[];

/** The symptoms on a node that no finding explains yet. */
export class Leads {
  /** Components whose trouble already has a finding. */
  readonly explained = new Set<string>();
  private readonly contested = new Set<string>();
  private complaints: Complaint[];
  private readings: Reading[];

  constructor(scene: Scene) {
    this.complaints = readComplaints(scene);
    this.readings = readProbes(scene).filter(
      ({ probe }) => probe.verdict === 'failing' || probe.verdict === 'wrong-responder',
    );
  }

  takeComplaints(explains: (complaint: Complaint) => boolean): Complaint[] {
    const [taken, left] = partition(this.complaints, explains);
    this.complaints = left;
    return taken;
  }

  hasComplaint(matches: (complaint: Complaint) => boolean): boolean {
    return this.complaints.some(matches);
  }

  takeReadings(explains: (reading: Reading) => boolean): Reading[] {
    const [taken, left] = partition(this.readings, explains);
    this.readings = left;
    return taken;
  }

  contest(ports: Port[]): void {
    for (const port of ports) this.contested.add(portKey(port));
  }

  /** Whether a port already has a port-conflict. */
  isContested(port: Port): boolean {
    return this.contested.size > 0 && this.contested.has(portKey(port));
  }
}

function partition<T>(items: T[], matches: (item: T) => boolean): [T[], T[]] {
  const parts: [T[], T[]] = [[], []];
  for (const item of items) parts[matches(item) ? 0 : 1].push(item);
  return parts;
}

/** For a verdict that rests on the node's own sockets. */
export const staleness = ({ view }: Scene) => (view.sight === 'stale' ? { stale: true } : {});
