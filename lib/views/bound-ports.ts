import type { Binding } from '@/lib/model/binding';
import type { Cell, NodeRow, PortUsers } from '@/lib/model/matrix';
import { once } from '@/lib/model/once';
import { portKey, type Port } from '@/lib/model/port';

export type BoundPort = Port & { binding: Binding; runsIn?: string };

export const boundPortsOf = ({ protocol, port }: Cell, { bindings = [], runsIn }: PortUsers): BoundPort[] =>
  bindings.map((binding) => ({ protocol, port, binding, runsIn }));

const isSameBinding = (a: Binding, b: Binding) =>
  a.owner === b.owner &&
  a.address === b.address &&
  a.lastPort === b.lastPort &&
  a.placeholder === b.placeholder &&
  a.withInit === b.withInit &&
  String(a.knownFrom) === String(b.knownFrom);

export const isSameList = (a: BoundPort[], b: BoundPort[]) =>
  a.length === b.length &&
  a.every(
    ({ protocol, binding, runsIn }, index) =>
      protocol === b[index]!.protocol && runsIn === b[index]!.runsIn && isSameBinding(binding, b[index]!.binding),
  );

export type FixedPort = { number: number; key: string; open: BoundPort[] };

/**
 * Splits a pattern's ports into those that may be random and the rest. Patterns share one list for a port that they have
 * open alike, so that work on it is done once, even in a fleet where no two nodes have quite the same ports.
 */
export function patternSplitter() {
  const waysOf = once((_port: number): FixedPort[] => []);
  let last = 0;
  const numberOf = once((_ports: string) => ++last);
  return ({ cells, users }: NodeRow) => {
    const fixed: FixedPort[] = [];
    const ephemeral: BoundPort[] = [];
    cells.forEach((cell, index) => {
      const open = boundPortsOf(cell, users!.cells[index]!);
      if (open.some(({ binding }) => binding.ephemeral)) return ephemeral.push(...open);
      if (open.length === 0) return;
      const ways = waysOf(cell.port);
      const known = ways.find((way) => isSameList(way.open, open));
      if (!known) ways.push({ number: ++last, key: portKey(cell), open });
      fixed.push(known ?? ways.at(-1)!);
    });
    return { key: numberOf(fixed.map(({ number }) => number).join()), fixed, ephemeral };
  };
}
