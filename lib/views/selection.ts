import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Moment } from '@/lib/model/cluster';
import { isFault, type Finding } from '@/lib/model/finding';
import { groupBy } from '@/lib/model/group-by';
import { parseLabelSelector } from '@/lib/model/label-selector';
import type { Cell, NodeFilter, NodeRow } from '@/lib/model/matrix';
import { listFacts } from '@/lib/model/node-facts';
import { matchesPortFilter, parsePortFilter, portKey, type Port, type PortFilter } from '@/lib/model/port';
import { isFullySeen, mayHide } from '@/lib/model/sight';
import { forEachFacts } from './each-facts';
import { forEachView } from './each-view';
import { externalIpCells, rangeCells, withImplied, type Cells } from './implied-cells';
import { isOpenFault, overlayFindings } from './overlay';
import { portsOfOwner } from './owner-match';
import { nodePortsOf, type NamedServicePort } from './service-ports';
import { cellSharing } from './shared-cells';
import type { Snapshot } from './snapshot';

/** A node that passed the filter, with those of its cells and findings that did. */
export type SelectedNode = Cells & { row: NodeRow; findings: Finding[]; unfiltered: Cells };
/** `rows` are all that `node`, `selector` and `fact` chose, before the other filters. `ports` is the port filter. */
export type Selection = {
  rows: NodeRow[];
  nodes: SelectedNode[];
  findings: Finding[];
  nodePorts: NamedServicePort[];
  ports: PortFilter;
  moment: Moment;
};
export type RowFilter = Pick<NodeFilter, 'node' | 'selector' | 'fact'>;

const NO_FINDINGS: Finding[] = [];
/** Nodes with findings take most of the time, so other requests get a turn after this many. */
const FAULTY_NODES_A_TURN = 1000;

/** Of the whole node, whatever other filters hide. */
const isHealthy = (row: NodeRow, findings: Finding[]) => isFullySeen(row) && !row.notReady && !findings.some(isFault);

function hasState(
  { row, cells, randomCells, findings }: SelectedNode,
  state: Exclude<NodeFilter['state'], 'healthy'>,
  { ports, nodePorts }: Pick<Selection, 'ports' | 'nodePorts'>,
) {
  switch (state) {
    case undefined:
      return true;
    case 'faulty':
      return findings.some(isOpenFault);
    case 'stale':
      return row.sight === 'stale';
    case 'no-data':
      return mayHide(row, ports);
    default:
      return (
        (state === 'forwarded' && nodePorts.length > 0) ||
        [cells, randomCells].some((some) => some.some((c) => c.state === state))
      );
  }
}

/** The `node` filter: parts of names, separated by commas. One that begins with `=` is a whole name. */
export function nameMatcher(filter = '') {
  const parts = filter
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  const matches = (name: string) =>
    parts.some((part) => (part[0] === '=' ? name === part.slice(1) : name.includes(part)));
  return (name: string) => parts.length === 0 || matches(name.toLowerCase());
}

const choosesNodes = ({ node, selector, fact }: RowFilter) => Boolean(node || selector || fact);

async function nodesWith(snapshot: Snapshot, fact: string): Promise<Set<string>> {
  const nodes = new Set<string>();
  await forEachFacts(
    snapshot,
    (node, facts) => listFacts(facts).some(({ value }) => value === fact) && nodes.add(node),
  );
  return nodes;
}

export async function selectRows(snapshot: Snapshot, { node, selector = '', fact }: RowFilter): Promise<NodeRow[]> {
  const matchesName = nameMatcher(node);
  const matchesLabels = parseLabelSelector(selector);
  const labels = selector ? await snapshot.labels() : undefined;
  const having = fact ? await nodesWith(snapshot, fact) : undefined;
  return snapshot.rows.filter(
    ({ name }) =>
      matchesName(name) && (!labels || matchesLabels(labels.get(name) ?? {})) && (having?.has(name) ?? true),
  );
}

/** Applies a filter. `node`, `selector` and `fact` choose nodes; `port` and `owner` choose cells, and the nodes that have one or may hide one. */
export async function select(snapshot: Snapshot, filter: NodeFilter): Promise<Selection> {
  const ports = parsePortFilter(filter.port ?? '');
  const owner = filter.owner?.trim().toLowerCase();
  const inPorts = (port: Port) => ports.length === 0 || matchesPortFilter(ports, port);
  const onPorts = (finding: Finding) => ports.length === 0 || finding.ports.some(inPorts);
  const concernsOwner = ({ subject, component }: Finding) =>
    !owner || `${subject} ${component ?? ''}`.toLowerCase().includes(owner);

  const rows = await selectRows(snapshot, filter);
  const findingsOf = groupBy(snapshot.findings, (finding) => finding.node);
  const heldByOwner = new Map<string, Set<string> | undefined>();
  if (owner) {
    const names = rows.map(({ name }) => name);
    await forEachView(snapshot, names, (view) => heldByOwner.set(view.name, portsOfOwner(view, owner)));
  }
  const nodePorts = nodePortsOf(snapshot.services).filter(
    (nodePort) => inPorts(nodePort) && (!owner || nodePort.service.includes(owner)),
  );

  const external = await externalIpCells(snapshot, rows);

  const share = cellSharing();
  const only = (cells: Cell[], cacheKey: string, keep: (cell: Cell) => boolean) =>
    share(cells, cacheKey, () => cells.filter(keep));

  function narrow(node: SelectedNode): SelectedNode | undefined {
    let cells = only(node.cells, 'ports', inPorts);
    let random = node.randomCells.filter(inPorts);
    let findings = node.findings.filter(onPorts);
    let present = false;
    if (owner) {
      const held = heldByOwner.get(node.row.name);
      findings = findings.filter(
        (finding) => concernsOwner(finding) || finding.ports.some((port) => held?.has(portKey(port))),
      );
      const ofService = external
        .get(node.row.name)
        ?.filter(({ owners }) => owners.some((name) => name.includes(owner)));
      const wanted = new Set([
        ...(held ?? []),
        ...[...findings.flatMap(({ ports }) => ports), ...(ofService ?? [])].map(portKey),
      ]);
      cells = only(cells, [...wanted].join(), (cell) => wanted.has(portKey(cell)));
      random = random.filter((cell) => wanted.has(portKey(cell)));
      present = held !== undefined && ports.length === 0;
    }
    const matches = present || cells.length + random.length + findings.length + nodePorts.length > 0;
    if (!matches && !mayHide(node.row, ports)) return undefined;
    // A high port that was asked for by its number deserves a column.
    const named = (cell: Cell) => ports.some(({ from, to }) => from === cell.port && to === cell.port);
    if (random.some(named)) cells = [...cells, ...random.filter(named)];
    return { ...node, cells, randomCells: random.filter((cell) => !named(cell)), findings };
  }

  const nodes: SelectedNode[] = [];
  let faulty = 0;
  for (const row of rows) {
    const findings = findingsOf.get(row.name) ?? NO_FINDINGS;
    if (findings.length > 0 && ++faulty % FAULTY_NODES_A_TURN === 0) await nextTurn();
    if (filter.state === 'healthy' && !isHealthy(row, findings)) continue;
    const implied = [...rangeCells(row, ports), ...(external.get(row.name) ?? [])];
    const unfiltered = overlayFindings(withImplied(row, implied), findings, share);
    const whole = { row, cells: unfiltered.cells, randomCells: unfiltered.randomCells, findings, unfiltered };
    const node = owner || ports.length ? narrow(whole) : whole;
    if (node && (filter.state === 'healthy' || hasState(node, filter.state, { ports, nodePorts }))) nodes.push(node);
  }

  const aboutNodes = choosesNodes(filter) || (filter.state && filter.state !== 'faulty');
  const clusterWide = aboutNodes
    ? []
    : (findingsOf.get(null) ?? []).filter((finding) => onPorts(finding) && concernsOwner(finding));
  return {
    rows,
    nodes,
    nodePorts,
    ports,
    moment: snapshot.moment,
    findings: [...nodes.flatMap((node) => node.findings), ...clusterWide],
  };
}

/** The findings of `select`, without working out any cells unless a filter needs them. */
export async function selectFindings(snapshot: Snapshot, filter: NodeFilter): Promise<Finding[]> {
  if (filter.port || filter.owner || filter.state) return (await select(snapshot, filter)).findings;
  const findingsOf = groupBy(snapshot.findings, (finding) => finding.node);
  const names = (await selectRows(snapshot, filter)).map(({ name }) => name);
  return [...names, ...(choosesNodes(filter) ? [] : [null])].flatMap((name) => findingsOf.get(name) ?? []);
}
