import type { Kysely } from 'kysely';

// Times are epoch milliseconds. Text from outside is stored through `escapeText` or as JSON, and a Buffer is JSON under Brotli.

/** The `ended_at` of what has not ended. Unlike null it sorts last, so one index seek finds the version at any moment. */
export const OPEN = Number.MAX_SAFE_INTEGER;

/** The subject of what belongs to no one node. */
export const WHOLE_CLUSTER = '';
/** The subject in `node_spans` of a copy of every node's changes, so that the fleet's timeline finds them in one seek. */
export const FLEET_CHANGES = '(changes)';

type Interval = { cluster_id: number; began_at: number; ended_at: number };

/** One value of a subject, which is a node's name or WHOLE_CLUSTER. A subject's versions never overlap. */
type Version<Value> = Interval & { subject: string; digest: string; value: Value };

export type VersionTables = {
  node_views: Version<Buffer>;
  node_rows: Version<string> & { pattern: string };
  node_labels: Version<string>;
  /** All of a subject's findings together. */
  findings: Version<Buffer>;
  services: Version<Buffer>;
  fault_counts: Version<string>;
  /** The subject is an `exposureKey`, which was open on some node for this period. */
  exposures: Version<string>;
};

export type Tables = VersionTables & {
  portlight_format: { version: number };
  /** One row. `expires_at` is by the database's clock. */
  writer_lease: { holder: string; term: number; expires_at: number };
  /** `changed_at` is the time of the latest change. Retention has deleted records from before `pruned_at`. */
  clusters: { id: number; key: string; changed_at: number; pruned_at: number };
  cluster_names: { name: string; key: string };
  /** When a cluster was watched. While `term` is the lease's, `ended_at` is only the last heartbeat. */
  watches: Interval & { term: number | null };
  /** Every subject, from its first appearance to its last, with the spans of its timeline that still last. */
  nodes: Interval & { subject: string; open_spans: Buffer };
  /** The spans that have ended. */
  node_spans: Interval & { subject: string; value: string };
  patterns: { pattern: string; cells: string };
  incidents: { id: string; created_at: number; title: string; search: string; note_count: number; about: string };
  incident_contents: { incident_id: string; value: Buffer };
  notes: { incident_id: string; position: number; value: string };
  silences: { id: string; cluster_key: string; created_at: number; expires_at: number; value: string };
  imports: { id: string; created_at: number; about: string; value: Buffer };
  /** What was announced, and what still waits for its receivers. */
  notifications: { name: string; value: string };
  /** Who changed what. */
  actions: { id: string; created_at: number; cluster: string; value: string };
  incident_faults: { incident_id: string; settled: number; value: Buffer };
  secrets: { name: string; value: string };
};

export type Queries = Kysely<Tables>;

export const VERSION_TABLES = [
  'node_views',
  'node_rows',
  'node_labels',
  'findings',
  'services',
  'fault_counts',
  'exposures',
] as const satisfies (keyof VersionTables)[];
