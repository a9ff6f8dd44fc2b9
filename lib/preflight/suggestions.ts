import type { Catalog } from '@/lib/catalog/catalog';
import type { NodeView } from '@/lib/model/node-view';
import { once } from '@/lib/model/once';
import { DEFAULT_EPHEMERAL_RANGE, inRange, PROTOCOLS, type Port, type PortRange } from '@/lib/model/port';
import type { PlannedUse } from './planned';

const UNPRIVILEGED: PortRange = { from: 1024, to: 65535 };
const HOW_MANY = 3;

/** `otherPorts` has the port numbers of the listeners that `cutView` left out. */
export type CheckedNode = NodeView & { otherPorts?: number[] };

/** The nearest ports above a use that no target node has with any protocol, and that no kernel would hand out by itself. */
export function portSuggester(declared: Port[], nodePortRange: PortRange, catalog: Catalog) {
  const takenOn = once((targets: Set<CheckedNode>) => {
    const taken = new Uint8Array(65536);
    const ranges = new Map<string, PortRange>();
    for (const { port } of declared) taken[port] = 1;
    for (const { listeners, pods, otherPorts = [], ephemeralRange = DEFAULT_EPHEMERAL_RANGE } of targets) {
      ranges.set(`${ephemeralRange.from}-${ephemeralRange.to}`, ephemeralRange);
      for (const { port } of [...listeners, ...pods.flatMap(({ ports }) => ports)]) taken[port] = 1;
      for (const port of otherPorts) taken[port] = 1;
    }
    for (const { from, to } of ranges.values()) taken.fill(1, from, to + 1);
    return taken;
  });

  return (use: PlannedUse, targets: Set<CheckedNode>): number[] => {
    const isNodePort = use.via === 'node-port' || use.via === 'health-check';
    const taken = takenOn(targets);
    const { from, to } = isNodePort ? nodePortRange : UNPRIVILEGED;
    const size = to - from + 1;
    const start = Math.max(use.port + 1 - from, 0);
    const free: number[] = [];
    for (let step = 0; step < size && free.length < HOW_MANY; step++) {
      const port = from + ((start + step) % size);
      if (taken[port] || inRange(port, nodePortRange) !== isNodePort) continue;
      if (PROTOCOLS.every((protocol) => catalog.entriesOn({ protocol, port }).length === 0)) free.push(port);
    }
    return free;
  };
}
