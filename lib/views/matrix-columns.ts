import type { Catalog } from '@/lib/catalog/catalog';
import { compareSeverity, SEVERITIES, type Finding } from '@/lib/model/finding';
import type { Column, MatrixRow } from '@/lib/model/matrix';
import { comparePorts, portKey, type Port } from '@/lib/model/port';
import { isOpenFault } from './overlay';
import type { NamedServicePort } from './service-ports';

type Tally = {
  column: Column;
  nodesByOwner: Map<string, number>;
  wantedBy?: string;
  hasCells: boolean;
  faults: number;
};

/** A port is named for the component that belongs on it, as long as that component is seen on it or wants it. */
function labelOf({ column, nodesByOwner, wantedBy }: Tally, catalog: Catalog) {
  const owners = [...nodesByOwner].sort((a, b) => b[1] - a[1]).map(([name]) => name);
  const rightful = catalog.onPort(column).map(({ name }) => name);
  const belongs = [...owners, wantedBy].find((name) => name && rightful.includes(name));
  const unowned = owners.every((name) => name === 'kernel');
  return belongs ?? column.service ?? (unowned ? rightful[0] : undefined) ?? owners[0] ?? wantedBy;
}

const place = ({ column, hasCells }: Tally) =>
  column.severity ? SEVERITIES.indexOf(column.severity) : SEVERITIES.length + (hasCells ? 0 : 1);

/**
 * The worst ports come first, and of those the ones with most faults, since a phone shows only three.
 * `nodePorts` get a column each. Those that a filter left out still take their port in a column that is there anyway.
 */
export function matrixColumns(
  rows: MatrixRow[],
  findings: Finding[],
  nodePorts: NamedServicePort[],
  catalog: Catalog,
  allNodePorts = nodePorts,
): Column[] {
  const tallies = new Map<string, Tally>();
  function tallyOf({ protocol, port }: Port) {
    const key = portKey({ protocol, port });
    if (!tallies.has(key))
      tallies.set(key, { column: { protocol, port }, nodesByOwner: new Map(), hasCells: false, faults: 0 });
    return tallies.get(key)!;
  }

  for (const { cells, nodes } of rows) {
    for (const cell of cells) {
      const tally = tallyOf(cell);
      tally.hasCells = true;
      for (const owner of cell.owners)
        tally.nodesByOwner.set(owner, (tally.nodesByOwner.get(owner) ?? 0) + nodes.length);
    }
  }
  for (const nodePort of nodePorts) tallyOf(nodePort);
  for (const nodePort of allNodePorts) {
    const tally = tallies.get(portKey(nodePort));
    if (tally) tally.column.service = nodePort.service;
  }
  for (const finding of findings.toSorted(compareSeverity)) {
    for (const port of finding.ports) {
      const tally = tallies.get(portKey(port));
      if (!tally) continue;
      tally.wantedBy ??= finding.component;
      if (!isOpenFault(finding)) continue;
      tally.column.severity ??= finding.severity;
      tally.faults++;
    }
  }
  return [...tallies.values()]
    .sort((a, b) => place(a) - place(b) || b.faults - a.faults || comparePorts(a.column, b.column))
    .map((tally) => ({ ...tally.column, label: labelOf(tally, catalog) }));
}
