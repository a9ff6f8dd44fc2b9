import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import type { Processes } from '@/lib/agent/processes/processes';
import type { RunProgram } from '@/lib/agent/run-program';
import type { UnreadParts } from '@/lib/agent/unread';
import type { Port } from '@/lib/model/port';
import type { SocketTableSpec } from '@/lib/model/socket-table';

/** What the collectors of one node share for as long as the agent runs. */
export type Host = {
  /** Where /proc is mounted. */
  root: string;
  catalog: Catalog;
  processes: Processes;
  run: RunProgram;
  /** Aborted when the agent stops. */
  signal: AbortSignal;
};

/** The scan under way, as the collectors before this one left it. */
export type Scan = {
  spec: SocketTableSpec;
  unread: UnreadParts;
  /** The components that have a process right now, however young, and those that they embed. */
  running: Set<Component>;
  /** The default ports of those components, and of ones that ran lately, on which nothing listens. */
  lacking: Port[];
};

/**
 * Reads one field of the SocketTable. It is set up once, so that it can remember earlier scans, and gives the function
 * that each scan calls. If that throws, the field is left out and named in `unread`.
 */
export type Collector<Field extends keyof SocketTableSpec> = (
  host: Host,
) => (scan: Scan) => SocketTableSpec[Field] | Promise<SocketTableSpec[Field]>;
