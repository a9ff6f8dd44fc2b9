import type { Catalog } from '@/lib/catalog/catalog';
import type { NodeView } from '@/lib/model/node-view';
import { DEFAULT_EPHEMERAL_RANGE, PROTOCOLS, type Port, type PortRange } from '@/lib/model/port';
import type { Claim } from '@/lib/model/preflight';

const UNPRIVILEGED: PortRange = { from: 1024, to: 65535 };
const HOW_MANY = 3;

type Scope = { claimed: Port[]; nodePortRange: PortRange; catalog: Catalog };

/** The nearest ports above a claim that no target node uses with any protocol, and that no kernel would hand out by itself. */
export function suggestPorts(claim: Claim, targets: NodeView[], { claimed, nodePortRange, catalog }: Scope): number[] {
  const isNodePort = claim.via === 'node-port' || claim.via === 'health-check';
  const taken = new Uint8Array(65536);
  const takeRange = ({ from, to }: PortRange) => taken.fill(1, from, to + 1);
  if (!isNodePort) takeRange(nodePortRange);
  for (const { port } of claimed) taken[port] = 1;
  for (const { listeners, pods, ephemeralRange = DEFAULT_EPHEMERAL_RANGE } of targets) {
    takeRange(ephemeralRange);
    for (const { port } of [...listeners, ...pods.flatMap(({ ports }) => ports)]) taken[port] = 1;
  }

  const { from, to } = isNodePort ? nodePortRange : UNPRIVILEGED;
  const size = to - from + 1;
  const start = Math.max(claim.port + 1 - from, 0);
  const free: number[] = [];
  for (let step = 0; step < size && free.length < HOW_MANY; step++) {
    const port = from + ((start + step) % size);
    if (!taken[port] && PROTOCOLS.every((protocol) => catalog.onPort({ protocol, port }).length === 0)) free.push(port);
  }
  return free;
}
