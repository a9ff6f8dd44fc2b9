import type { Ledger } from '@/lib/ledger/ledger';
import type { PortUse } from '@/lib/ledger/port-use';
import type { Verdict } from '@/lib/model/finding';
import type { DaemonSet } from '@/lib/model/placement';
import type { Port } from '@/lib/model/port';
import type { Policy } from '@/lib/policy/policy';
import type { FailedBind } from './failed-binds';
import type { Peers } from './peers';
import type { ProbeResult } from './probes';

export type RuleInput = {
  ledger: Ledger;
  peers: Peers;
  daemonSets: DaemonSet[];
  policy?: Policy;
  /** The bind errors and the bad health replies that no earlier rule has explained. */
  failedBinds: FailedBind[];
  badProbes: ProbeResult[];
  /** Whether an earlier rule has explained what is wrong with a component or a use, or found a conflict on a port. */
  isExplained(what: string | PortUse): boolean;
  hasConflict(port: Port): boolean;
};

export type RuleResult = Omit<Verdict, 'node' | 'group' | 'stale'> & {
  /** Bind errors, health replies, uses and names of components. Later rules skip them, so that one cause is one finding. */
  explains?: (PortUse | ProbeResult | string)[];
  /** It does not rest on the node's sockets, so it is not marked stale when they are. */
  needsNoSockets?: boolean;
};

/** A rule changes nothing: it has no effect but its results. */
export type Rule = (input: RuleInput) => RuleResult[];
