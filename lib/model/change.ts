import type { BindError } from './bind-error';
import type { Connection } from './cluster';
import type { Heartbeat, KubeNode, NodeEvent, Pod, Service, Table } from './objects';
import type { DaemonSet } from './placement';

export type ChangeValues = {
  node: KubeNode;
  table: Table;
  lease: Heartbeat;
  pod: Pod;
  service: Service;
  daemonSet: DaemonSet;
  event: NodeEvent;
  /** Bind errors from the logs of a node's pods, keyed by node. */
  log: BindError[];
};

/** One object's new state, or without a value its removal. The key is its name, or namespace/name for what has a namespace, except Leases. */
export type Change = {
  [K in keyof ChangeValues]: { kind: K; key: string; value?: ChangeValues[K] };
}[keyof ChangeValues];

export interface ChangeSink {
  apply(change: Change): void;
  /** Reported on every change of state. It leaves `connecting` once every first list is in or has failed. */
  connection(connection: Connection): void;
  /** What history is keyed by. Reported before the connection first counts as `connected` or `degraded`. */
  identify(clusterKey: string): void;
}

/** Where a cluster's objects come from: an API server, or this machine. It recovers from every failure by itself. */
export interface ChangeSource {
  start(sink: ChangeSink): void;
  stop(): void;
}
