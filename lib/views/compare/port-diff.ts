import type { Catalog } from '@/lib/catalog/catalog';
import { dangerOf } from '@/lib/catalog/dangerous-ports';
import { isWildcard } from '@/lib/model/address';
import { isBeyondLoopback, RANDOM_PORT } from '@/lib/model/binding';
import type { Difference, HeldAs } from '@/lib/model/compare';
import { canShow, type AlikeNodes } from '@/lib/views/alike-nodes';
import { isSameList, type BoundPort } from '@/lib/views/bound-ports';
import { protocolAndOwner, SHORTEST_CUT } from '@/lib/views/random-ports';

/** One port on one side. */
type Side = { nodes: AlikeNodes; open: BoundPort[] };

const INIT = /^(systemd|init)$/;

const distinct = (texts: (string | undefined)[]) => [...new Set(texts.flatMap((text) => text ?? []))].sort();
const isForward = ({ binding }: BoundPort) => binding.knownFrom !== undefined;

function sameOwner({ binding: a }: BoundPort, { binding: b }: BoundPort): boolean {
  if (!a.owner || !b.owner || a.owner === b.owner) return true;
  if (a.withInit && b.withInit && (INIT.test(a.owner) || INIT.test(b.owner))) return true;
  const [short, long] = a.owner.length < b.owner.length ? [a.owner, b.owner] : [b.owner, a.owner];
  return !a.knownFrom && !b.knownFrom && short.length >= SHORTEST_CUT && long.startsWith(short);
}

/** `::` takes IPv4 too, whether from one socket or from two. */
const covers = ({ binding: { address: wide } }: BoundPort, { binding: { address } }: BoundPort) =>
  wide === address || wide === '::' || (wide === '0.0.0.0' && address !== '::');

/** One side has something that the other is known to lack, or they have nothing in common. */
function differ(a: Side, b: Side, includes: (other: BoundPort, own: BoundPort) => boolean): boolean {
  const unmatched = (own: Side, other: Side) => own.open.filter((one) => !other.open.some((it) => includes(it, one)));
  const [onlyA, onlyB] = [unmatched(a, b), unmatched(b, a)];
  if (onlyA.length === a.open.length || onlyB.length === b.open.length) return true;
  return onlyA.some((open) => canShow(b.nodes, open)) || onlyB.some((open) => canShow(a.nodes, open));
}

/** The workload of a program whose name says little, such as java. A Job's name ends in the time of its run. */
function workloadOf({ open }: Side, catalog: Catalog): string | undefined {
  const { runsIn, binding } = open[0]!;
  return runsIn?.includes('/') && !catalog.named(binding.owner) ? runsIn.replace(/-\d+$/, '') : undefined;
}

export function heldAs(open: BoundPort[]): HeldAs {
  const addresses = distinct(open.map(({ binding }) => binding.address));
  return {
    owners: distinct(open.map(({ binding }) => binding.owner)),
    // The wildcard that sorts last is `::`, which covers the other.
    addresses: addresses.some(isWildcard) ? addresses.filter(isWildcard).slice(-1) : addresses,
    forwarded: open.every(isForward) || undefined,
  };
}

const withoutOwner = (open: BoundPort) => protocolAndOwner({ ...open, binding: { address: open.binding.address } });

/** How many of a node's sockets in the ephemeral range may be this owner's. */
function countEphemeral({ ephemeral }: AlikeNodes, open: BoundPort): number {
  const unowned = withoutOwner(open);
  const keys = open.binding.owner
    ? [protocolAndOwner(open), unowned]
    : [...ephemeral.keys()].filter((key) => key.startsWith(unowned));
  return keys.reduce((sum, key) => sum + (ephemeral.get(key) ?? 0), 0);
}

/** Whether a port that only one side has is really absent from the other, and has not just been given another number. */
function isAbsent(open: BoundPort, own: AlikeNodes, other: AlikeNodes): boolean {
  if (!canShow(other, open)) return false;
  if (open.port !== RANDOM_PORT)
    return !open.binding.ephemeral || countEphemeral(own, open) > countEphemeral(other, open);
  return (
    !other.ports.has(withoutOwner(open)) && (open.binding.owner !== undefined || countEphemeral(other, open) === 0)
  );
}

/** How one port differs between two kinds of node. It claims only what both sides' data can show. */
export function diffPort(beforeNodes: AlikeNodes, afterNodes: AlikeNodes, key: string, catalog: Catalog): Difference[] {
  const sides = [beforeNodes, afterNodes].map((nodes) => ({ nodes, open: nodes.ports.get(key) ?? [] }));
  // One runtime holds a socket for a hostPort, and another does not.
  if (sides.every(({ open }) => open.some(isForward)))
    for (const side of sides) side.open = side.open.filter(({ binding }) => !binding.placeholder);
  const [before, after] = sides as [Side, Side];
  const any = after.open[0] ?? before.open[0];
  if (!any) return [];

  const { protocol, port } = any;
  const lastPortOf = ({ open }: Side) => open.find(({ binding }) => binding.lastPort)?.binding.lastPort;
  const danger = after.open
    .map(({ binding }) => (isBeyondLoopback(binding) ? dangerOf(any, binding.owner) : undefined))
    .find(Boolean);
  const opened = (): Difference => ({
    change: 'opened',
    protocol,
    port,
    lastPort: lastPortOf(after),
    after: heldAs(after.open),
    danger,
  });
  const closed = (): Difference => ({
    change: 'closed',
    protocol,
    port,
    lastPort: lastPortOf(before),
    before: heldAs(before.open),
  });
  if (!before.open.length) return after.open.some((open) => isAbsent(open, afterNodes, beforeNodes)) ? [opened()] : [];
  if (!after.open.length) return before.open.some((open) => isAbsent(open, beforeNodes, afterNodes)) ? [closed()] : [];
  if (port === RANDOM_PORT) return [];
  if (lastPortOf(before) !== lastPortOf(after) && sides.every(({ nodes }) => nodes.sources.includes('rules')))
    return [closed(), opened()];

  const [was, is] = [workloadOf(before, catalog), workloadOf(after, catalog)];
  const otherOwner = differ(before, after, sameOwner);
  const otherWorkload = !otherOwner && was !== undefined && is !== undefined && was !== is;
  const changes = [
    ...(otherOwner || otherWorkload ? (['owner'] as const) : []),
    ...(differ(before, after, covers) ? (['address'] as const) : []),
  ];
  return changes.map((change) => ({
    change,
    protocol,
    port,
    lastPort: lastPortOf(after),
    before: { ...heldAs(before.open), runsIn: otherWorkload ? was : undefined },
    after: { ...heldAs(after.open), runsIn: otherWorkload ? is : undefined },
    danger,
  }));
}

export function diffNodes(before: AlikeNodes, after: AlikeNodes, catalog: Catalog): Difference[] {
  const keys = [...after.ports.keys()].filter((key) => !before.ports.has(key));
  for (const [key, was] of before.ports) {
    const is = after.ports.get(key);
    if (!is || !isSameList(was, is)) keys.push(key);
  }
  return keys.flatMap((key) => diffPort(before, after, key, catalog));
}
