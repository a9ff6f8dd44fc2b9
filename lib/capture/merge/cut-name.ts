import type { Listing } from '@/lib/capture/capture';
import type { Catalog } from '@/lib/catalog/catalog';

/** netstat itself cuts `pid/name` at this width, and the kernel a name at 15. */
const COLUMN_WIDTH = 19;

/** A paste that stops at `1650/kube-pr` shows neither another program on kube-proxy's port nor the end of the listing. */
export function withoutCutName(listing: Listing, catalog: Catalog): Listing {
  const { lastOwner, listeners } = listing;
  if (!lastOwner || lastOwner.name.length >= 15 || `${lastOwner.pid}/${lastOwner.name}`.length >= COLUMN_WIDTH)
    return listing;
  const names = [
    ...catalog.components.flatMap(({ processes }) => processes),
    ...listeners.flatMap(({ owners }) => owners.filter(({ pid }) => pid === lastOwner.pid).map(({ name }) => name)),
  ];
  const socket = listeners.findLast(({ owners }) => owners[0]?.pid === lastOwner.pid);
  const usual = socket ? catalog.onPort(socket).flatMap(({ processes }) => processes) : [];
  const isCutFrom = (name: string) => name !== lastOwner.name && name.startsWith(lastOwner.name);
  if (!names.some(isCutFrom) || catalog.identify(lastOwner)?.processes.includes(lastOwner.name)) return listing;
  // `node` and `kube` could be whole names, so the owner is dropped only where the port is the longer name's.
  const known = listeners.map((own) => (own === socket && usual.some(isCutFrom) ? { ...own, owners: [] } : own));
  return { ...listing, listeners: known, completeFor: [] };
}
