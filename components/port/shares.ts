import { CELL_STYLES } from '@/components/status/styles';
import type { HolderGroup, PortSummary } from '@/lib/model/inventory';

export type Shares = Record<HolderGroup['binding'] | 'free' | 'unknown', { nodes: number; faulty: number }>;

/** Counts every node once. Where sockets are out of sight it is unknown, whatever was declared or last seen. */
export function sharesOf({ holders, free, unknown }: Pick<PortSummary, 'holders' | 'free' | 'unknown'>): Shares {
  const share = (nodes = 0) => ({ nodes, faulty: 0 });
  const shares = {
    exposed: share(),
    loopback: share(),
    unbound: share(),
    free: share(free.nodeCount),
    unknown: share(unknown.nodeCount),
  };
  for (const { state, binding, unseen, nodeCount } of holders) {
    const counts = shares[unseen ? 'unknown' : binding];
    counts.nodes += nodeCount;
    if (CELL_STYLES[state].tone !== 'neutral') counts.faulty += nodeCount;
  }
  return shares;
}
