// The JSON that history stores for what the screens draw. It is declared here, apart from the screens' own types, so that a
// change to one of those fails to compile and does not change the format unnoticed. Records are never rewritten: a new field must
// be optional, and anything else is a new format. Facts (NodeView, Service, Finding) are stored as lib/model declares them.
import type { Finding, FindingKind, Severity } from '@/lib/model/finding';
import type { NodeRow } from '@/lib/model/matrix';
import type { Sight } from '@/lib/model/node-view';
import type { NodeEvent } from '@/lib/model/objects';
import type { Port, Protocol } from '@/lib/model/port';

/** Release 0.1 stored no group. */
export type StoredFinding = Omit<Finding, 'group'> & { group?: string };

export type StoredProbeResult = 'wrong-responder' | 'failing' | 'draining' | 'healthy';
type FaultState =
  | 'duplicate'
  | 'conflict'
  | 'missing'
  | 'bind-failed'
  | 'probe-failing'
  | 'shadowed'
  | 'stale-rule'
  | 'no-rule'
  | 'stalled'
  | 'unexpected';

export type StoredCell = Port & {
  state: FaultState | 'no-data' | 'declared' | 'forwarded' | 'owned';
  owners: string[];
  loopback?: boolean;
  read?: boolean;
  probe?: StoredProbeResult;
  muted?: boolean;
  critical?: boolean;
};

type StoredSource = 'pods' | 'rules' | 'services';
type StoredBinding = {
  owner?: string;
  address: string;
  knownFrom?: StoredSource[];
  lastPort?: number;
  ephemeral?: boolean;
  placeholder?: boolean;
  withInit?: boolean;
};
type StoredUsers = { runsIn?: string; declaredBy?: string[]; bindings?: StoredBinding[] };
export type PatternCell = StoredCell & StoredUsers;

/** A node's summary in `node_rows`. Its cells are in `patterns`, under the key `pattern`. */
export type StoredRow = {
  name: string;
  pool: string;
  sight: Sight;
  heardAt?: string;
  partial: boolean;
  notReady?: boolean;
  addresses?: string[];
  ranges?: (StoredCell & { lastPort: number })[];
  pattern: string;
  /** The cells of random ports differ mostly by number, so these are stored once each, with port 0. */
  shapes: PatternCell[];
  /** Pairs of an index into `shapes` and a port, laid end to end. */
  random: number[];
  /** Present if the cells name their users, which release 0.1 left out. `cellsPattern` is the key of the cells without them. */
  users?: { cellsPattern: string; unlisted: Protocol[]; sources?: StoredSource[] };
};

export type PortHolders = Port & {
  owners: { name: string; pid?: number }[];
  probe?: StoredProbeResult;
  random?: boolean;
};
export type FindingSummary = {
  id: string;
  kind: FindingKind;
  severity: Severity;
  title: string;
  summary: string;
  ports: Port[];
};

export type RunningPod = { workload: string; images: string[]; revision?: string };
/** What a node was last known to run, from which its changes are told. `id` is the Node's UID. */
export type NodeSoftware = {
  id: string;
  bootId?: string;
  versions: Partial<Record<string, string>>;
  pods: RunningPod[];
};
export type StoredChange = {
  type: 'reboot' | 'upgrade' | 'new-version' | 'rollout';
  subject?: string;
  before?: string;
  after?: string;
};

/** Something on a node's timeline, in `node_spans` once it has ended. */
export type TimelineItem =
  | { type: 'port'; value: PortHolders }
  | { type: 'finding'; value: FindingSummary; pending?: true }
  | { type: 'event'; value: NodeEvent; seenAt: number }
  | { type: 'life'; value: { uid?: string } }
  | { type: 'software'; value: NodeSoftware }
  | { type: 'gap' };
/** In `node_spans`, where it begins and ends at one moment. */
export type ChangeItem = { type: 'change'; value: StoredChange };
/** An item that has not ended, in `nodes.open_spans`. */
export type Span = { from: number; mark: TimelineItem };

/** The number of nodes with a fault of each kind. */
export type FaultCounts = Partial<Record<FindingKind, number>>;

/** The names of the fields, at any depth, that `Given` has and `Stored` does not declare. */
export type Undeclared<Given, Stored> = Given extends (infer Item)[]
  ? Undeclared<Item, Extract<Stored, unknown[]>[number]>
  : Given extends object
    ? {
        [Key in keyof Given & string]: Key extends keyof Stored
          ? Undeclared<Given[Key], NonNullable<Stored[Key]>>
          : Key;
      }[keyof Given & string]
    : never;

/** TypeScript lets a value with extra fields pass as a stored shape. This does not compile until they are declared. */
export type None<Fields extends never> = Fields;
type Lists<Item> = Record<'cells' | 'randomCells', Item[]>;
export type RowIsDeclared = None<
  Undeclared<NodeRow, StoredRow & Lists<StoredCell> & { users?: Lists<StoredUsers> & { pattern: string } }>
>;
