import { dump } from 'js-yaml';
import ms from 'ms';
import type { FindingsResponse, GroupsResponse, InventoryResponse } from '@/lib/model/api';
import type { ClusterSummary } from '@/lib/model/cluster';
import { plural } from '@/lib/model/count';
import type { Finding } from '@/lib/model/finding';
import type { Group } from '@/lib/model/group';
import type { InventoryRow } from '@/lib/model/inventory';
import { portKey } from '@/lib/model/port';
import type { FromFlags } from './captured-cluster';
import { COULD_NOT_SEE, Remote, ServerUnseen, type RemoteFlags } from './remote';
import { Page } from './terminal/page';
import { safeJson, safeText } from './terminal/safe-text';

type Filters = Partial<Record<'selector' | 'node' | 'owner' | 'at' | 'state' | 'kind' | 'severity' | 'group', string>>;
export type ListingFlags = RemoteFlags & FromFlags & Filters & { output: string; headers: boolean };

/** A heading that ends in `+` shows only with `-o wide`. */
type Columns<Row> = Record<string, (row: Row) => string | number | null | undefined>;

const warn = (text: string) => process.stderr.write(`${safeText(text)}\n`);

function warnOfBlindSpots({ connection, sight, nodes }: ClusterSummary) {
  for (const { message } of connection.problems) warn(`Warning: ${message}`);
  const unseen = nodes - sight.live - sight.capture;
  if (unseen > 0) warn(`Warning: no fresh sockets from ${unseen} of ${plural(nodes, 'node')}.`);
  if (connection.state === 'connected' || connection.state === 'degraded') return;
  warn(
    `Warning: the cluster cannot be seen${connection.dataAt ? `; this is how it stood at ${connection.dataAt}` : ''}.`,
  );
  process.exitCode = COULD_NOT_SEE;
}

async function openSource(flags: ListingFlags) {
  if (!flags.from) {
    const remote = await Remote.open(flags);
    if (!flags.at) warnOfBlindSpots(remote.cluster);
    return { source: remote, name: remote.cluster.name };
  }
  const capture = await (await import('./captured-cluster')).CapturedCluster.open(flags);
  for (const warning of await capture.warnings(flags)) warn(`Warning: ${warning}`);
  if (capture.problem) process.exitCode = COULD_NOT_SEE;
  return { source: capture, name: capture.name };
}

function printTable<Row>(rows: Row[], columns: Columns<Row>, { output, headers }: ListingFlags) {
  const shown = Object.entries(columns).filter(([heading]) => output === 'wide' || !heading.endsWith('+'));
  const page = new Page();
  const cells = rows.map((row) => shown.map(([, cell]) => String(cell(row) || '<none>')));
  page.table(
    shown.map(([heading]) => heading.replace('+', '')),
    cells,
  );
  process.stdout.write(headers ? String(page) : String(page).replace(/.*\n/, ''));
}

async function list<Body, Row>(
  what: string,
  port: string | undefined,
  flags: ListingFlags,
  tabulate: (body: Body) => [Row[], Columns<Row>],
) {
  const { selector, node, owner, at, state, kind, severity, group, output } = flags;
  const query = { port, selector, node, owner, at, state, kind, severity, group };
  try {
    const { source, name } = await openSource(flags);
    if (output === 'csv') {
      const csv = await source.text(`/${what}`, { ...query, format: 'csv' });
      process.stdout.write(
        csv
          .split('\n')
          .slice(flags.headers ? 0 : 1)
          .map(safeText)
          .join('\n'),
      );
      return;
    }
    const body = await source.json<Body>(`/${what}`, query);
    const [rows, columns] = tabulate(body);
    if (output === 'json') process.stdout.write(safeJson(body));
    else if (output === 'yaml') process.stdout.write(dump(body, { lineWidth: -1 }));
    else if (rows.length) printTable(rows, columns, flags);
    else warn(`No ${what === 'groups' ? 'findings' : what} found in ${name}.`);
  } catch (error) {
    if (!(error instanceof ServerUnseen)) throw error;
    warn(`portlight: ${error.message}`);
    process.exitCode = COULD_NOT_SEE;
  }
}

export const listPorts = (port: string | undefined, flags: ListingFlags) =>
  list<InventoryResponse, InventoryRow>('ports', port, flags, ({ ports }) => [
    ports,
    {
      NODE: ({ node }) => node,
      PORT: portKey,
      ADDRESS: ({ address }) => address,
      STATE: ({ state }) => state,
      OWNER: ({ owner, address }) => owner ?? (address && '<unknown>'),
      'PIDS+': ({ pids }) => pids.join(','),
      'POD+': ({ pod }) => pod,
      'UNIT+': ({ unit }) => unit,
    },
  ]);

const age = (since: string | undefined, asOf: string) => since && ms(Date.parse(asOf) - Date.parse(since));

const NAMED_NODES = 4;

const listGroups = (port: string | undefined, flags: ListingFlags) =>
  list<GroupsResponse, Group>('groups', port, flags, ({ groups, asOf }) => [
    groups,
    {
      GROUP: ({ id }) => id,
      SEVERITY: ({ severity }) => severity,
      KIND: ({ kind }) => kind,
      STATE: ({ states }) => Object.keys(states).join(','),
      PORTS: ({ example }) => example.ports.map(portKey).join(','),
      AGE: ({ since }) => age(since, asOf),
      COUNT: ({ findingCount }) => findingCount,
      TITLE: ({ title }) => title,
      NODES: ({ firstNodes, nodeCount }) =>
        firstNodes.slice(0, NAMED_NODES).join(',') + (nodeCount > NAMED_NODES ? `,+${nodeCount - NAMED_NODES}` : ''),
    },
  ]);

/** The plain table is for people. The forms that scripts read keep a row for each finding. */
export const listFindings = (port: string | undefined, flags: ListingFlags) =>
  flags.output === 'table' && flags.headers && !flags.group ? listGroups(port, flags) : listMembers(port, flags);

const listMembers = (port: string | undefined, flags: ListingFlags) =>
  list<FindingsResponse, Finding>('findings', port, flags, ({ findings, asOf }) => [
    findings,
    {
      NODE: ({ node }) => node,
      SEVERITY: ({ severity }) => severity,
      KIND: ({ kind }) => kind,
      STATE: ({ state }) => state,
      PORTS: ({ ports }) => ports.map(portKey).join(','),
      AGE: ({ since }) => age(since, asOf),
      TITLE: ({ title }) => title,
      'ID+': ({ id }) => id,
      'SUMMARY+': ({ summary }) => summary,
    },
  ]);
