import type { NodeListResponse } from '@/lib/model/api';
import type { NodeFilter } from '@/lib/model/matrix';
import { parsePortFilter } from '@/lib/model/port';
import { mayHide } from '@/lib/model/sight';
import { selectRows, type RowFilter } from './selection';
import type { Snapshot } from './snapshot';

/** `port` chooses no nodes. It only narrows which sockets must be known for a node to count as seen. */
export async function chosenNodes(
  snapshot: Snapshot,
  filter: RowFilter & Pick<NodeFilter, 'port'>,
): Promise<NodeListResponse> {
  const ports = parsePortFilter(filter.port ?? '');
  const rows = await selectRows(snapshot, filter);
  const nodes = rows.map((row) => ({ name: row.name, pool: row.pool, sight: row.sight, seen: !mayHide(row, ports) }));
  return { ...snapshot.moment, nodes };
}
