import type { Action } from '@/lib/model/action';
import type { HistoryStatus } from '@/lib/model/cluster';
import type { Finding } from '@/lib/model/finding';
import type { CaptureReport } from '@/lib/model/import';
import type { Frozen, Incident, IncidentSummary, Note } from '@/lib/model/incident';
import type { NodeRow } from '@/lib/model/matrix';
import type { Labels } from '@/lib/model/names';
import type { FactsVisitor } from '@/lib/model/node-facts';
import type { ClusterFacts, NodeView } from '@/lib/model/node-view';
import type { Service } from '@/lib/model/objects';
import type { Silence } from '@/lib/model/silence';
import type { FleetTimeline, NodeTimeline } from '@/lib/model/timeline';
import type { StoredFaults } from './database/stored-faults';
import type { Endings, Search } from './reading/endings';

// Times are epoch milliseconds by the server's clock. A cluster is named by its key, not its name.

export type NodeRecord = { view: NodeView; row: NodeRow };

/** A cluster's whole current state. */
export interface LiveState {
  nodes(): Iterable<NodeRecord>;
  findings(): Iterable<Finding>;
  services(): Service[];
}

/** What changed at one moment. An undefined value is a removal. Values are never mutated afterwards. */
export type StateChange = {
  nodes: Map<string, NodeRecord | undefined>;
  findings: Map<string, Finding | undefined>;
  services?: Service[];
};

/**
 * Writes one cluster's history.
 * - No method blocks or throws: writes happen in the background, and a failure shows in `History.status`.
 * - A value equal to the stored one writes nothing, also across restarts.
 * - After a pause or a takeover it catches up from the `LiveState`, and the time between is a gap.
 */
export interface Recorder {
  /** From `at` on, the live state equals the cluster's. */
  watching(at: number): void;
  /** From `at` on, the cluster cannot be seen. */
  stoppedWatching(at: number): void;
  record(at: number, change: StateChange): void;
}

export type PastState = { rows: NodeRow[]; findings: Finding[]; services: Service[]; unwatchedSince?: number };

export type Authored = { author?: string };
/** A record is stored once under this id, however often it is given. Without one, it gets a random id. */
export type Repeatable = { id?: string };
export type StoredIncident = Incident & { clusterKey: string };
export type IncidentAbout = IncidentSummary & { clusterKey: string };
export type IncidentFilter = ((incident: IncidentAbout) => boolean) | undefined;
export type ImportRecord = Authored & { id: string; title: string; createdAt: number };
export type ImportContent = { facts: ClusterFacts; findings: Finding[]; report: CaptureReport };

/** A write is durable once its promise resolves. Where the database cannot be used, a call rejects with `HistoryUnavailable`. */
export interface History {
  /** The server's time, by which everything that is recorded must be dated. See `steadyClock`. */
  now(): number;
  status(): HistoryStatus;
  /** Whether this is the one replica that writes history. It may be so while a damaged table keeps the state `paused`. */
  isWriter(): boolean;
  track(cluster: string, live: LiveState): Recorder;
  /** Resolves once all that was recorded so far, or all of it up to a moment, is written or has failed. */
  flush(upTo?: number): Promise<void>;
  close(): Promise<void>;

  /** The findings that had not ended when history was last written, so that a restart keeps their `since`. */
  lastFindings(cluster: string): Promise<Finding[]>;
  /** The first moment that is still held, or undefined if nothing was ever recorded. */
  earliest(cluster: string): Promise<number | undefined>;
  stateAt(cluster: string, at: number): Promise<PastState>;
  labelsAt(cluster: string, at: number): Promise<Map<string, Labels>>;
  visitFactsAt(cluster: string, at: number, visit: FactsVisitor): Promise<void>;
  /** All nodes unless some are named. Those that did not exist then are left out. */
  viewsAt(cluster: string, at: number, nodes?: string[]): Promise<NodeView[]>;
  /** By `exposureKey`: when a port was first open beyond loopback on any node, of those that had been by `upTo`. */
  firstSeen(cluster: string, upTo: number): Promise<Map<string, number>>;
  nodeTimeline(cluster: string, node: string, from: number, to: number): Promise<NodeTimeline>;
  fleetTimeline(cluster: string, from: number, to: number): Promise<FleetTimeline>;
  endings(cluster: string, nodes: string[], from: number, to: number): Promise<Endings>;
  firstMoments(cluster: string, searches: Search[]): Promise<(number | undefined)[]>;
  deletedAt(cluster: string, node: string): Promise<number | undefined>;

  incidents: {
    create(
      incident: Authored &
        Repeatable & {
          title: string;
          cluster: string;
          clusterKey: string;
          frozen: Frozen;
          faults?: StoredFaults;
          note?: string;
        },
    ): Promise<string>;
    /** Newest first. `search` is a part of the title. */
    list(options?: {
      search?: string;
      limit?: number;
      offset?: number;
      where?: IncidentFilter;
    }): Promise<IncidentSummary[]>;
    /** Without reading its frozen copy. */
    about(id: string): Promise<IncidentAbout | undefined>;
    get(id: string): Promise<StoredIncident | undefined>;
    /** What can change in an incident, without reading its frozen copy. */
    titleAndNotes(id: string): Promise<Pick<Incident, 'title' | 'notes'> | undefined>;
    rename(id: string, title: string): Promise<boolean>;
    addNote(id: string, note: Authored & Repeatable & { text: string }): Promise<Note | undefined>;
    /** Undefined for an incident of release 0.1, until they are set. */
    faults(id: string): Promise<StoredFaults | undefined>;
    setFaults(id: string, faults: StoredFaults): Promise<void>;
    /** Those whose faults may yet end or come back. */
    unsettled(): Promise<{ id: string; clusterKey: string }[]>;
    delete(id: string): Promise<boolean>;
  };
  silences: {
    create(cluster: string, silence: Repeatable & Omit<Silence, 'id' | 'createdAt'>): Promise<Silence>;
    /** Those that have not expired. */
    list(cluster: string): Promise<Silence[]>;
    /** Deletes the silence if `change` gives nothing. False if there is no such silence. */
    update(cluster: string, id: string, change: (silence: Silence) => Silence | undefined): Promise<boolean>;
    delete(cluster: string, id: string): Promise<boolean>;
  };
  imports: {
    /** If the id is taken, that import stays and is returned. */
    create(record: ImportRecord, packedContent: Buffer): Promise<ImportRecord>;
    list(): Promise<ImportRecord[]>;
    get(id: string): Promise<ImportRecord | undefined>;
    packedContent(id: string): Promise<Buffer | undefined>;
    delete(id: string): Promise<boolean>;
  };
  /** What the replica that sends notifications leaves for the next, as JSON. */
  notifications: {
    load(): Promise<string | undefined>;
    /** False, and nothing is stored, if this replica is not the one that writes history. */
    save(value: string): Promise<boolean>;
  };
  actions: {
    record(action: Repeatable & Omit<Action, 'id' | 'at'>): Promise<void>;
    /** Newest first, beginning after the one that is given. */
    list(options: {
      cluster?: string;
      after?: Pick<Action, 'at' | 'id'>;
      limit: number;
      where?(action: Action): boolean;
    }): Promise<Action[]>;
  };
  /** A random secret, made once for each name and shared by every replica. */
  secret(name: string): Promise<string>;
  /** So that a cluster's past can be read by its name while its API server, which holds the key, is down. */
  rememberCluster(name: string, key: string): Promise<void>;
  clusterKey(name: string): Promise<string | undefined>;
}

export class HistoryUnavailable extends Error {
  override name = 'HistoryUnavailable';
}
