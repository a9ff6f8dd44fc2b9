import type { Catalog } from '@/lib/catalog/catalog';
import { Ledger } from '@/lib/ledger/ledger';
import { onPorts } from '@/lib/ledger/on-ports';
import { isLasting, isServiceUse, type ServiceUse } from '@/lib/ledger/port-use';
import { ServiceUses } from '@/lib/ledger/service-uses';
import type { NodeRow, PortUsers } from '@/lib/model/matrix';
import { samePort, type Port } from '@/lib/model/port';
import { forEachView } from './each-view';
import { portUsersOn } from './port-users';
import type { Snapshot } from './snapshot';

/** `listed`: the node's list of this protocol's sockets is complete. */
export type PortOnNode = PortUsers & { hasSocket: boolean; listed: boolean; services: ServiceUse[] };

/** Undefined where the row does not say enough. */
function fromRow(row: NodeRow, port: Port, services: ServiceUse[]): PortOnNode | undefined {
  // An external IP takes the port only on the nodes that have that address.
  if (services.some(({ via }) => via === 'external-ip')) return undefined;
  for (const list of ['cells', 'randomCells'] as const) {
    const index = row[list].findIndex((cell) => samePort(cell, port));
    if (index < 0) continue;
    if (!row.users) return undefined;
    const hasSocket = ['owned', 'no-data'].includes(row[list][index]!.state);
    return { hasSocket, listed: !row.users.unlisted.includes(port.protocol), services, ...row.users[list][index] };
  }
  if (row.users) return { hasSocket: false, listed: !row.users.unlisted.includes(port.protocol), services };
  return row.partial || port.protocol === 'sctp' ? undefined : { hasSocket: false, listed: true, services };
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
      hasSocket: uses.some(isLasting),
      listed: view.complete[port.protocol],
      services: uses.filter(isServiceUse),
      ...portUsersOn(view)(uses),
    });
  });
  return byNode;
}
