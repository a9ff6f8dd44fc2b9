import ms from 'ms';
import type { Finding } from '@/lib/model/finding';
import type { Group } from '@/lib/model/group';
import type { InventoryRow } from '@/lib/model/inventory';
import { portKey } from '@/lib/model/port';
import type { ListingFlags } from './command';

/** What a route lists, and how. A heading that ends in `+` shows only with `-o wide`. */
export type Table<Row> = {
  route: 'ports' | 'groups' | 'findings';
  /** The same for a row from one answer to the next. */
  key(row: Row): string;
  columns: Record<string, (row: Row, asOf: string) => string | number | null | undefined>;
};

const NAMED_NODES = 4;

const age = ({ since }: { since?: string }, asOf: string) => since && ms(Date.parse(asOf) - Date.parse(since));

export const PORTS: Table<InventoryRow> = {
  route: 'ports',
  key: (row) => [row.node, portKey(row), row.address, row.owner, row.pod].join(' '),
  columns: {
    NODE: ({ node }) => node,
    PORT: portKey,
    ADDRESS: ({ address }) => address,
    STATE: ({ state }) => state,
    OWNER: ({ owner, address }) => owner ?? (address && '<unknown>'),
    'PIDS+': ({ pids }) => pids.join(','),
    'POD+': ({ pod }) => pod,
    'UNIT+': ({ unit }) => unit,
  },
};

export const GROUPS: Table<Group> = {
  route: 'groups',
  key: ({ id }) => id,
  columns: {
    GROUP: ({ id }) => id,
    SEVERITY: ({ severity }) => severity,
    KIND: ({ kind }) => kind,
    STATE: ({ states }) => Object.keys(states).join(','),
    PORTS: ({ example }) => example.ports.map(portKey).join(','),
    AGE: age,
    COUNT: ({ findingCount }) => findingCount,
    TITLE: ({ title }) => title,
    NODES: ({ firstNodes, nodeCount }) =>
      firstNodes.slice(0, NAMED_NODES).join(',') + (nodeCount > NAMED_NODES ? `,+${nodeCount - NAMED_NODES}` : ''),
  },
};

export const FINDINGS: Table<Finding> = {
  route: 'findings',
  key: ({ id }) => id,
  columns: {
    NODE: ({ node }) => node,
    SEVERITY: ({ severity }) => severity,
    KIND: ({ kind }) => kind,
    STATE: ({ state }) => state,
    PORTS: ({ ports }) => ports.map(portKey).join(','),
    AGE: age,
    TITLE: ({ title }) => title,
    'ID+': ({ id }) => id,
    'SUMMARY+': ({ summary }) => summary,
  },
};

/** The headings that these flags show, and a row's cells under them. */
export function layOut<Row>({ columns }: Table<Row>, { output, allClusters }: ListingFlags) {
  const shown = Object.entries(columns).filter(([heading]) => output === 'wide' || !heading.endsWith('+'));
  return {
    headings: [...(allClusters ? ['CLUSTER'] : []), ...shown.map(([heading]) => heading.replace('+', ''))],
    cellsOf: (cluster: string, row: Row, asOf: string) => [
      ...(allClusters ? [cluster] : []),
      ...shown.map(([, cell]) => String(cell(row, asOf) || '<none>')),
    ],
  };
}

/** Each route's answer holds its rows under the route's name. */
export const rowsOf = <Row>({ route }: Table<Row>, body: object) => (body as Record<typeof route, Row[]>)[route];
