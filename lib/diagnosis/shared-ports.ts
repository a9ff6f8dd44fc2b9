import type { Catalog } from '@/lib/catalog/catalog';
import { groupsOf, type NonEmpty } from '@/lib/model/group-by';
import type { Listener, NodeView, Owner } from '@/lib/model/node-view';
import { DEFAULT_EPHEMERAL_RANGE, portKey } from '@/lib/model/port';

/** DHCP, NTP, SSDP and mDNS programs run once for each interface, and share their port by design. */
const PER_INTERFACE = new Set([67, 68, 123, 546, 547, 1900, 5353]);

/** One program's sockets on one port. `copies` has more than one entry where unrelated processes share an address. */
type ProgramOnPort = { key: string; copies: NonEmpty<Listener>[] };

/** Equal for the sockets of one program's workers. Without any sign of who started them, all count as one program's. */
function familyOf({ masterPid, owners }: Listener): unknown {
  const { pid, ppid, containerId, unit } = owners.reduce((a: Owner, b) => (b.pid < a.pid ? b : a));
  if (containerId) return containerId;
  if (masterPid !== undefined) return masterPid;
  if (ppid === undefined) return unit;
  // Workers whose master holds no socket have one parent. Daemons all have pid 1 for theirs.
  return ppid > 1 ? ppid : pid;
}

/** Each program's sockets on its fixed ports. The catalog's singletons are left out, since duplicate-owner judges them. */
export function programsOnPorts({ listeners }: NodeView, catalog: Catalog): ProgramOnPort[] {
  const keyOf = (listener: Listener) => `${portKey(listener)} ${listener.owners[0]!.name}`;
  const fixed = listeners.filter(
    ({ protocol, port, owners: [owner] }) =>
      owner &&
      port < DEFAULT_EPHEMERAL_RANGE.from &&
      !(protocol === 'udp' && PER_INTERFACE.has(port)) &&
      !catalog.named(owner.component)?.singleton,
  );
  return groupsOf(fixed, keyOf).map((sockets) => ({ key: keyOf(sockets[0]), copies: copiesAmong(sockets) }));
}

function copiesAmong(sockets: NonEmpty<Listener>): NonEmpty<Listener>[] {
  if (sockets.length === 1) return [sockets];
  const shared = groupsOf(sockets, ({ address }) => address).map((onAddress) => {
    const pids = new Set(onAddress.flatMap(({ owners }) => owners.map(({ pid }) => pid)));
    const isChild = ({ owners }: Listener) => owners.every(({ ppid }) => ppid !== undefined && pids.has(ppid));
    const roots = onAddress.filter((socket) => !isChild(socket));
    return groupsOf(roots, familyOf);
  });
  return shared.find((copies) => copies.length > 1) ?? [sockets];
}
