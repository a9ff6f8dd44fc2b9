import type { Catalog } from '@/lib/catalog/catalog';
import { HOST_PORT_REASON, type BindError } from '@/lib/model/bind-error';
import { groupBy } from '@/lib/model/group-by';
import type { NodeView, Owner, Sight } from '@/lib/model/node-view';
import type { KubeNode, NodeEvent, Pod } from '@/lib/model/objects';
import { once } from '@/lib/model/once';
import { SPEC_FIELDS, type Process, type Socket, type SocketTableSpec } from '@/lib/model/socket-table';
import { mergeBindErrors } from './bind-error';
import { bindErrorOf } from './event';
import { entriesByListener, indexNode, ownerOf } from './owner';
import { withDevices } from './tunnels';

export type NodeParts = {
  name: string;
  node?: KubeNode;
  sight: Sight;
  heardAt?: string;
  scannedAt?: string;
  problem?: string;
  spec?: SocketTableSpec;
  /** By default, derived from what the spec says is unread or omitted. */
  complete?: NodeView['complete'];
  pods: Pod[];
  allPods?: boolean;
  events: NodeEvent[];
  logErrors: BindError[];
};

function completenessOf(spec: SocketTableSpec | undefined): NodeView['complete'] {
  const read = (part: string) => spec !== undefined && !spec.unread?.some((unread) => unread.part === part);
  const sockets = (protocol: string) => read(protocol) && !spec?.omitted?.listeners;
  return {
    tcp: sockets('tcp'),
    udp: sockets('udp'),
    sctp: sockets('sctp'),
    processes: read('processes') && spec?.instances !== undefined && !spec.omitted?.instances,
  };
}

function eventErrors({ events, pods, sight }: NodeParts): BindError[] {
  if (events.length === 0) return [];
  const podsByName = groupBy(pods, ({ name }) => name);
  // A pod with a network of its own binds nothing on the node, unless the runtime does so for its hostPort.
  const onHost = ({ pod, port, reason }: BindError) =>
    !pod ||
    (sight === 'capture' && reason === HOST_PORT_REASON) ||
    podsByName
      .get(pod.name)
      ?.some(
        ({ namespace, hostNetwork, ports }) =>
          namespace === (pod.namespace ?? namespace) &&
          (hostNetwork || ports.some((declared) => declared.port === port)),
      );
  return events.flatMap((event) => bindErrorOf(event) ?? []).filter(onHost);
}

/**
 * Joins a node's sockets with its pods, its events and the catalog. Owner lists that are one object in the spec stay one,
 * to save memory. An earlier view may be passed as `spec`, with its `complete`, so a caller need not keep both.
 */
export function joinNodeView(parts: NodeParts, catalog: Catalog): NodeView {
  const { spec, pods } = parts;
  const complete = parts.complete ?? completenessOf(spec);
  const index = {
    byListener: entriesByListener(spec?.listeners ?? [], catalog),
    ...indexNode(pods, complete.processes ? spec?.instances : undefined),
  };
  const owner = once((process: Process) => ownerOf(process, index, catalog));
  const owners = once((processes: Process[]): Owner[] => processes.map(owner));
  // V8 lays out a literal more compactly than a copy, and a fleet has hundreds of thousands of sockets.
  const withOwners = <S extends Socket>({ protocol, port, address, inode, owners: processes, ...rest }: S) => ({
    protocol,
    port,
    address,
    inode,
    owners: owners(processes),
    ...rest,
  });
  return {
    name: parts.name,
    node: parts.node,
    sight: parts.sight,
    heardAt: parts.heardAt,
    scannedAt: parts.scannedAt,
    problem: parts.problem,
    complete,
    ...Object.fromEntries(SPEC_FIELDS.map((field) => [field, spec?.[field]])),
    listeners: withDevices((spec?.listeners ?? []).map(withOwners), spec?.tunnels),
    instances: owners(spec?.instances ?? []),
    outbound: (spec?.outbound ?? []).map(withOwners),
    bound: spec?.bound?.map(withOwners),
    boundSuspects: spec?.boundSuspects && owners(spec.boundSuspects),
    pods,
    allPods: (parts.allPods && spec?.forwarding && true) || undefined,
    events: parts.events,
    bindErrors: mergeBindErrors([...eventErrors(parts), ...parts.logErrors]),
  };
}
