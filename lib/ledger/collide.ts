import ipaddr from 'ipaddr.js';
import { nodePortTakesLoopback } from '@/lib/catalog/behaviour/kube-proxy';
import { addressesOverlap, isIPv6, isLoopback, isWildcard } from '@/lib/model/address';
import type { NodeView } from '@/lib/model/node-view';
import type { Port } from '@/lib/model/port';
import { workloadName } from '@/lib/model/workload';
import { blocks, EVERY_ADDRESS } from './bind-address';
import { resembles } from './pod-identity';
import { isHeld, isPodUse, isRuleUse, isServiceUse, type PodUse, type PortUse, type ServiceUse } from './port-use';
import { ruleTakes } from './rule-uses';

/**
 * - `refused`: the API server does not allocate one node port to two Services.
 * - `pending`: the scheduler keeps the later pod off the node.
 * - `bind-fails`: whichever starts later gets no socket.
 * - `traffic-taken`: nothing fails, but a forwarding rule takes the other's traffic.
 */
export type Outcome = 'refused' | 'pending' | 'bind-fails' | 'traffic-taken';

type Node = { view: NodeView; podsOn(port: Port): PodUse[] };

const isForwarded = ({ how }: PortUse) => how === 'forwarded';

/** Whether two uses of one node collide, and how. Their order makes no difference. */
export function collide(a: PortUse, b: PortUse, node: Node): Outcome | undefined {
  if (isServiceUse(a) && isServiceUse(b)) return servicesCollide(a, b);
  if (a.port !== b.port || a.protocol !== b.protocol) return undefined;
  if (missesIPv4(a, b, node) || missesIPv4(b, a, node)) return undefined;
  if (isPodUse(a) && isPodUse(b)) {
    if (a.pod === b.pod) return undefined;
    if (schedulerRefuses(a, b)) return 'pending';
  }
  const [first, second] = isHeld(b) ? [b, a] : [a, b];
  if (isHeld(first)) {
    // Two sockets that both exist have not blocked each other.
    if (isHeld(second)) return undefined;
    // The hostPort or Service behind a placeholder is compared in its place. The socket itself still blocks a program's
    // bind, and a health check's socket can still lose its traffic to a hostPort.
    const behind = first.placeholderOf;
    if (behind && ([behind, second].every(isServiceUse) || [behind, second].every(isForwarded))) return undefined;
  }
  if (isForwarded(a) || isForwarded(b)) {
    if (isBackend(a, b, node) || isBackend(b, a, node)) return undefined;
    return takesTraffic(a, b, node) || takesTraffic(b, a, node) ? 'traffic-taken' : undefined;
  }
  const overlap = blocks(first.address, second.address) || (!isHeld(first) && blocks(second.address, first.address));
  return overlap ? 'bind-fails' : undefined;
}

/** The same on every node. A node port is allocated by its number alone, whatever the protocol. */
export function servicesCollide(a: ServiceUse, b: ServiceUse): Outcome | undefined {
  if (a.service === b.service || a.port !== b.port) return undefined;
  if (a.via !== 'external-ip' && b.via !== 'external-ip') return 'refused';
  return a.via === b.via && a.protocol === b.protocol && a.address === b.address ? 'traffic-taken' : undefined;
}

/** The scheduler reads declared ports, never probes or sockets, and its only wildcard is 0.0.0.0. */
export function schedulerRefuses(a: PodUse, b: PodUse): boolean {
  const [here, there] = [a.hostIP ?? '0.0.0.0', b.hostIP ?? '0.0.0.0'];
  return a.via !== 'probe' && b.via !== 'probe' && (here === there || here === '0.0.0.0' || there === '0.0.0.0');
}

/** An IPv6-only socket or rule is no concern of IPv4. Go's bind errors say 0.0.0.0 of a dual-stack socket, though. */
function missesIPv4({ v6Only, address }: PortUse, other: PortUse, { view }: Node): boolean {
  if (!v6Only || address !== EVERY_ADDRESS || (other.via === 'bind-error' && isWildcard(other.address))) return false;
  if (ipaddr.IPv4.isValid(other.address)) return true;
  // A hostPort or a Service that is only declared is taken to have the node's address families.
  return isForwarded(other) && !isRuleUse(other) && isWildcard(other.address) && !view.node?.addresses.some(isIPv6);
}

function takesTraffic(forward: PortUse, other: PortUse, node: Node): boolean {
  if (!isForwarded(forward) || (isHeld(other) && other.via !== 'listener')) return false;
  if (!addressesOverlap(forward.address, other.address)) return false;
  const rules = isRuleUse(forward) ? [forward.rule] : isPodUse(forward) ? forward.rules : undefined;
  if (rules) return rules.some((rule) => ruleTakes(rule, other));
  if (!isWildcard(forward.address) || !isLoopback(other.address)) return true;
  // Whether a hostPort on every address takes loopback traffic too depends on the network plugin, so it is assumed not to.
  return forward.via === 'node-port' && nodePortTakesLoopback(other.address, node.view);
}

/** A Service's own pod gets the traffic either way. Selectors are not kept, so this goes by namespace and name. */
function isBackend(forward: PortUse, other: PortUse, node: Node): boolean {
  if (!isServiceUse(forward) || !isForwarded(forward)) return false;
  const { via, service } = forward;
  const inNamespace = ({ pod }: PodUse) => pod.namespace === service.namespace;
  if (via === 'external-ip') return (isPodUse(other) ? [other] : node.podsOn(other)).some(inNamespace);
  return other.via === 'host-port' && inNamespace(other) && resembles(workloadName(other.pod), service.name);
}
