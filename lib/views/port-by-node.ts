import type { Catalog } from '@/lib/catalog/catalog';
import { Ledger } from '@/lib/ledger/ledger';
import { onPorts } from '@/lib/ledger/on-ports';
import { isHeld, isServiceUse, type ServiceUse } from '@/lib/ledger/port-use';
import { ServiceUses } from '@/lib/ledger/service-uses';
import type { NodeRow, PortUsers } from '@/lib/model/matrix';
import { samePort, type Port } from '@/lib/model/port';
import { unlistedOf } from '@/lib/model/sight';
import { forEachView } from './each-view';
import { portUsersOn } from './port-users';
import type { Snapshot } from './snapshot';

/** `listed`: the node's list of this protocol's sockets is complete. */
export type PortOnNode = PortUsers & { hasSocket: boolean; listed: boolean; services: ServiceUse[] };

/** Undefined where the row does not say enough. */
function fromRow(row: NodeRow, port: Port, onPort: ServiceUse[]): PortOnNode | undefined {
  const isExternal = ({ via }: ServiceUse) => via === 'external-ip';
  if (!row.addresses && onPort.some(isExternal)) return undefined;
  const services = onPort.filter((use) => !isExternal(use) || row.addresses!.includes(use.address));
  const listed = !unlistedOf(row).includes(port.protocol);
  for (const list of ['cells', 'randomCells'] as const) {
    const index = row[list].findIndex((cell) => samePort(cell, port));
    if (index < 0) continue;
    if (!row.users) return undefined;
    const { state, read } = row[list][index]!;
    return {
      hasSocket: state === 'owned' || (state === 'no-data' && !read),
      listed,
      services,
      ...row.users[list][index],
    };
  }
  return !row.users && (row.partial || port.protocol === 'sctp') ? undefined : { hasSocket: false, listed, services };
}

/** Who uses one port on each of these nodes. It reads a node's view only if it must: from history, that is ten times slower. */
export async function portByNode(snapshot: Snapshot, rows: NodeRow[], port: Port, catalog: Catalog) {
  const services = new ServiceUses(snapshot.services);
  const onPort = services.on(port);
  const byNode = new Map<string, PortOnNode>();
  const needViews: string[] = [];
  for (const row of rows) {
    const found = fromRow(row, port, onPort);
    if (found) byNode.set(row.name, found);
    else needViews.push(row.name);
  }
  await forEachView(snapshot, needViews, (view) => {
    const narrowed = onPorts(view, (other) => samePort(other, port));
    const uses = new Ledger(narrowed, catalog, services).on(port);
    byNode.set(view.name, {
      hasSocket: uses.some(isHeld),
      listed: view.complete[port.protocol],
      services: uses.filter(isServiceUse),
      ...portUsersOn(view)(uses),
    });
  });
  return byNode;
}
