import { unescapeText } from '@/lib/history/database/encoding';
import type { StoredCluster } from './gaps';

export async function firstSeen({ queries, id }: StoredCluster, upTo: number): Promise<Map<string, number>> {
  const rows = await queries
    .selectFrom('exposures')
    .select(({ fn }) => ['subject', fn.min('began_at').as('began_at')])
    .where('cluster_id', '=', id)
    .where('began_at', '<=', upTo)
    .groupBy('subject')
    .execute();
  return new Map(rows.map(({ subject, began_at }) => [unescapeText(subject), began_at]));
}
