import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import type { Processes } from '@/lib/agent/processes/processes';
import type { UnreadParts } from '@/lib/agent/unread';
import type { SocketTableSpec } from '@/lib/model/socket-table';

/** What the collectors of one node share for as long as the agent runs. */
export type Host = {
  /** Where /proc is mounted. */
  root: string;
  catalog: Catalog;
  processes: Processes;
  /** Aborted when the agent stops. */
  signal: AbortSignal;
};

/** The scan under way, as the collectors before this one left it. */
export type Scan = {
  spec: SocketTableSpec;
  unread: UnreadParts;
  /** The components that have a process right now, however young, and those that they embed. */
  running: Set<Component>;
};

/**
 * Reads one field of the SocketTable. It is set up once, so that it can remember earlier scans, and gives the function
 * that each scan calls. If that throws, the field is left out and named in `unread`.
 */
export type Collector<Field extends keyof SocketTableSpec> = (
  host: Host,
) => (scan: Scan) => SocketTableSpec[Field] | Promise<SocketTableSpec[Field]>;
