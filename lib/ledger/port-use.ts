import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { defaultPort } from '@/lib/catalog/default-ports';
import type { BindError } from '@/lib/model/bind-error';
import type { ForwardingRule } from '@/lib/model/forwarding';
import { uniqueBy } from '@/lib/model/group-by';
import { compareText } from '@/lib/model/compare-text';
import type { Listener, Owner } from '@/lib/model/node-view';
import type { Pod, PodPort, Service, ServicePort } from '@/lib/model/objects';
import { comparePorts, type Port } from '@/lib/model/port';
import { defaultAddress, EVERY_ADDRESS, type BindAddress } from './bind-address';
import { componentOfPod } from './pod-identity';

/** `v6Only` narrows the address `::` to IPv6. */
type Endpoint = Port & { address: BindAddress; v6Only?: boolean };

export type Held = Endpoint & {
  how: 'held';
  /** `bound` is a socket that neither listens nor connects. */
  via: 'listener' | 'connection' | 'bound';
  socket: Listener;
  /** The process to name comes first. Past MOST_COMPARED, the rest are only in `socket`. */
  owners: Owner[];
  /** Of a connection. */
  state?: string;
  remote?: string;
  /** The hostPort, Service or rule that a runtime or proxy opened this socket for, or may have if its owner is unknown. */
  placeholderOf?: PodUse | ServiceUse | RuleUse;
  /** Where no cgroup names its pod, the pod that declares its port. */
  likelyPod?: Pod;
};
export type PodUse = Endpoint &
  PodPort & {
    how: 'declared' | 'forwarded';
    pod: Pod;
    component?: Component;
    /** Of a hostPort: the rules that forward it. Empty if it is known to have none, and absent if it is only declared. */
    rules?: ForwardingRule[];
  };
/** A rule that was read, and that serves no known pod's hostPort. */
export type RuleUse = Endpoint & { how: 'forwarded'; via: 'rule'; rule: ForwardingRule };
export type ServiceUse = Endpoint & { how: 'declared' | 'forwarded'; via: ServicePort['via']; service: Service };
export type WantedByError = Endpoint & { how: 'wanted'; via: 'bind-error'; error: BindError };
/** A default port that a running component lacks, or one that it holds on other nodes. `embedded` runs inside it, as in k3s. */
export type WantedByComponent = Endpoint & {
  how: 'wanted';
  via: 'component' | 'peers';
  component: Component;
  embedded?: string;
};

/** A use that can be in another's way, as one that is only wanted cannot. */
export type ActualUse = Held | PodUse | ServiceUse | RuleUse;
/** One use of a port on a node. `how` says how it is used, and `via` from what that is known. */
export type PortUse = ActualUse | WantedByError | WantedByComponent;

export const isHeld = (use: PortUse): use is Held => use.how === 'held';
export const isListener = (use: PortUse): use is Held => use.via === 'listener';
export const isConnection = ({ via }: PortUse) => via === 'connection';
export const isRuleUse = (use: PortUse): use is RuleUse => use.via === 'rule';
export const isPodUse = (use: PortUse): use is PodUse => 'pod' in use;
export const isServiceUse = (use: PortUse): use is ServiceUse => 'service' in use;

/** Comparing every pod with every process on a port would take quadratic time. */
export const MOST_COMPARED = 50;

/** The first MOST_COMPARED items, and of the rest one for each key. */
export const firstAndDistinct = <T>(items: T[], keyOf: (item: T) => unknown): T[] =>
  items.length > MOST_COMPARED
    ? [...items.slice(0, MOST_COMPARED), ...uniqueBy(items.slice(MOST_COMPARED), keyOf)]
    : items;

export const compareSockets = (a: Held, b: Held) =>
  comparePorts(a, b) || compareText(a.address, b.address) || (a.owners[0]?.pid ?? 0) - (b.owners[0]?.pid ?? 0);

export function heldUse(socket: Listener & Pick<Held, 'state' | 'remote'>): Held {
  const { protocol, port, address, v6Only, state, remote } = socket;
  const via = state ? 'connection' : 'listener';
  // The oldest process is the one to name, unless it is an init that only activated the socket.
  const rank = ({ pid }: Owner) => (pid === 1 ? Number.MAX_SAFE_INTEGER : pid);
  const sorted = socket.owners.length > 1 ? socket.owners.toSorted((a, b) => rank(a) - rank(b)) : socket.owners;
  const owners = firstAndDistinct(sorted, ({ component }) => component);
  return { how: 'held', via, protocol, port, address, v6Only, socket, owners, state, remote };
}

export const podUses = (pod: Pod, catalog: Catalog): PodUse[] =>
  pod.ports.map(({ protocol, port, container, hostIP, via }) => {
    const how = via === 'host-port' ? 'forwarded' : 'declared';
    const component = how === 'declared' ? componentOfPod({ protocol, port, container, pod }, catalog) : undefined;
    const address = hostIP ?? defaultAddress(defaultPort(component, { protocol, port }));
    return { how, via, protocol, port, address, container, hostIP, pod, component };
  });

export const serviceUses = (service: Service): ServiceUse[] =>
  service.ports.map(({ address = EVERY_ADDRESS, ...port }) => ({
    ...port,
    // The proxy answers a health check from a socket of its own.
    how: port.via === 'health-check' ? 'declared' : 'forwarded',
    address,
    service,
  }));

export function wantedBy(component: Component, via: WantedByComponent['via'], at: Endpoint): WantedByComponent {
  return { how: 'wanted', via, protocol: at.protocol, port: at.port, address: at.address, component };
}
