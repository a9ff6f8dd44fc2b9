// The JSON in `incident_faults`, under the rules of stored-shapes.ts: when an incident's faults began and ended. It is copied from
// history as the faults go on, because the incident outlives history. Times are epoch milliseconds.
import type { FindingKind } from '@/lib/model/finding';
import type { Port } from '@/lib/model/port';

/** Of a port conflict: who took which ports from whom. */
export type Squatter = { ports: Port[]; name?: string; pids: number[]; victim: string };

export type FaultPeriod = {
  from: number;
  to: number;
  /**
   * - `unchecked`: the finding ended at `to`, and nobody has looked whether the fault did.
   * - `lingers`: it did not, since the node could not be seen or the port was still taken.
   * - `seen`: the fault ended at `to`. `unseen`: it ended during a gap that lasted until then.
   */
  end: 'unchecked' | 'lingers' | 'seen' | 'unseen';
};

export type StoredFault = {
  id: string;
  group: string;
  node: string | null;
  kind: FindingKind;
  began: number;
  atLeast?: boolean;
  datedBy?: 'process' | 'event' | 'log';
  squatter?: Squatter;
  /** Those in which the finding has ended, in order. */
  periods: FaultPeriod[];
};

export type StoredFaults = {
  clusterKey: string;
  /** When the incident's state was last seen. */
  frozenAt: number;
  /** History has been copied up to here. */
  readUntil: number;
  /** Every fault ended long ago, so history need not be read again until someone asks. */
  settled?: boolean;
  nodes: string[];
  deleted: [node: string, at: number][];
  faults: StoredFault[];
};
