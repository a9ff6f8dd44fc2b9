import { CELL_LOOKS } from '@/components/status/looks';
import type { HolderGroup, PortReport } from '@/lib/model/inventory';

export type Shares = Record<'faulty' | HolderGroup['binding'] | 'free' | 'unknown', number>;

function shareOf({ state, binding }: HolderGroup): keyof Shares {
  if (state === 'no-data') return 'unknown';
  return CELL_LOOKS[state].tone === 'neutral' ? binding : 'faulty';
}

/** Counts every node once. The last word of a silent agent counts as unknown. */
export function sharesOf({ holders, free, unknown }: Pick<PortReport, 'holders' | 'free' | 'unknown'>): Shares {
  const shares = { faulty: 0, exposed: 0, loopback: 0, unbound: 0, free: free.length, unknown: unknown.length };
  for (const holder of holders) shares[shareOf(holder)] += holder.nodes.length;
  return shares;
}
