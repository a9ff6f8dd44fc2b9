// The JSON in `incident_contents`, under the rules of stored-shapes.ts. Incidents are kept for good.
import type { Severity } from '@/lib/model/finding';
import { withGroup } from '@/lib/model/group-id';
import type { Frozen } from '@/lib/model/incident';
import type { NodeView, Sight } from '@/lib/model/node-view';
import type { NodeEvent, ServicePort } from '@/lib/model/objects';
import type { Port, Protocol } from '@/lib/model/port';
import type { Probe } from '@/lib/model/socket-table';
import { packLarge, unpackLarge } from './encoding';
import type {
  FaultCounts,
  FindingSummary,
  None,
  PortHolders,
  StoredCell,
  StoredChange,
  StoredFinding,
  StoredProbeResult,
  Undeclared,
} from './stored-shapes';

type StoredNode = Omit<NodeView, 'probes'> & {
  pool: string;
  cells: StoredCell[];
  probes: (Probe & { verdict: StoredProbeResult; component?: string; detail: string })[];
  findings: StoredFinding[];
  servicePorts: (ServicePort & { service: string })[];
  forwards?: (Port & { address?: string; lastPort?: number; rule: string; to: string; pod?: string })[];
  peer?: {
    name: string;
    differences: (Port & {
      here: string[] | null;
      there: string[] | null;
      fault?: StoredCell['state'];
      loopback?: 'here' | 'there';
    })[];
  };
};

type StoredMatrix = {
  columns: (Port & { label?: string; service?: string; severity?: Severity })[];
  rows: {
    key: string;
    nodes: string[];
    pools: string[];
    sight: Sight;
    heardAt?: string;
    partial: boolean;
    unlisted?: Protocol[];
    notReady?: boolean;
    severity?: Severity;
    faults: string[];
    muted?: 'silenced' | 'pending';
    cells: StoredCell[];
    randomPorts: number[];
  }[];
  groups: { key: string; example: StoredFinding; members: { id: string; node: string | null }[]; since?: string }[];
  totalNodes: number;
  shownNodes: number;
  hiddenFindings: number;
};

type Period = { from: string; to: string | null };
type Range = { from: string; to: string; earliest?: string; gaps: (Period & { cause: 'server' | 'agent' })[] };
type StoredTimeline = Range & {
  node: string;
  lives: (Period & { uid?: string })[];
  intervals: (Period & PortHolders)[];
  findings: (Period & FindingSummary)[];
  events: (NodeEvent & { at: string; seenAt: string })[];
  changes?: (StoredChange & { at: string })[];
  truncated?: boolean;
};

type StoredFrozen = {
  asOf: string;
  unwatchedSince?: string;
  leads?: Record<string, string[]>;
  findings: StoredFinding[];
  nodes: StoredNode[];
  omittedNodes: number;
  matrix: StoredMatrix;
  timelines: StoredTimeline[];
  fleetTimeline?: Range & {
    points: { at: string; nodes: FaultCounts }[];
    changes?: (StoredChange & { from: string; to: string; count: number })[];
    truncated?: boolean;
  };
};
export type FrozenIsDeclared = None<Undeclared<Frozen, StoredFrozen>>;

export const packFrozen = (frozen: Frozen) => packLarge(frozen satisfies StoredFrozen);

export async function unpackFrozen(packed: Buffer): Promise<Frozen> {
  const stored = await unpackLarge<StoredFrozen>(packed);
  const groups = stored.matrix.groups.map((group) => ({ ...group, example: withGroup(group.example) }));
  return {
    ...stored,
    findings: stored.findings.map(withGroup),
    nodes: stored.nodes.map((node) => ({ ...node, findings: node.findings.map(withGroup) })),
    matrix: { ...stored.matrix, groups },
  };
}
