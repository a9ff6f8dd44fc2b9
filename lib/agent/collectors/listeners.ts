import { SocketOwners } from '@/lib/agent/processes/socket-owners';
import { groupsOf } from '@/lib/model/group-by';
import { DEFAULT_EPHEMERAL_RANGE } from '@/lib/model/port';
import type { Process, Socket } from '@/lib/model/socket-table';
import { AcceptQueues } from './accept-queues';
import type { Collector } from './collector';
import { NEEDS_HOST_PID } from './instances';
import { ListenerRows } from './listener-rows';
import { V6Only } from './v6-only';

export const NEEDS_PRIVILEGE =
  "other processes' descriptors may not be read: run as root with SYS_PTRACE and DAC_READ_SEARCH, and not under the container runtime's AppArmor profile";

/** The listeners with their owners, the most important first, since the size cap cuts from the end. */
export const listeners: Collector<'listeners'> = (host) => {
  const { processes } = host;
  const owners = new SocketOwners(host);
  const table = new ListenerRows(host.root, host.catalog, owners);
  const v6Only = new V6Only(host.run);
  const queues = new AcceptQueues(host);

  return async ({ spec, unread }) => {
    const { rows, omitted } = table.read(spec.ephemeralRange ?? DEFAULT_EPHEMERAL_RANGE, unread);
    spec.omitted = { listeners: omitted };
    // Processes are listed after sockets, so that the owner of each socket is among them.
    processes.refresh();
    const ownerless = await owners.update(new Set(rows.map(({ inode }) => inode).filter(Boolean)));
    const closed = table.closingAmong(ownerless, { wait: processes.scan > 1 && !owners.incomplete }, unread);

    const sockets = rows.flatMap(({ protocol, address, port, inode }): Socket[] => {
      const row = { protocol, address, port, inode };
      const found = owners.describe(row.inode);
      const ownersExited = found.length === 0 && owners.of(row.inode).length > 0;
      if (closed.has(row.inode) || ownersExited) return [];
      if (found.length > 0) return [{ ...row, owners: found }];

      // A socket is the kernel's only if every process could be searched.
      if (processes.hidden || processes.inOwnContainer()) {
        unread.note('owners', NEEDS_HOST_PID);
        unread.note('processes', NEEDS_HOST_PID);
      } else if (owners.incomplete) {
        unread.note('owners', NEEDS_PRIVILEGE);
      } else {
        return [{ ...row, owners: [], kernel: true }];
      }
      return [{ ...row, owners: [] }];
    });

    markMasters(sockets, processes);
    const unreadOptions = (error: unknown) => unread.note('socket-options', error);
    await v6Only.mark(sockets).catch(unreadOptions);
    await queues
      .mark(sockets, new Map(rows.flatMap(({ inode, queued }) => (queued ? [[inode, queued]] : []))))
      .catch(unreadOptions);
    return sockets;
  };
};

/** Sets `masterPid` on the sockets that share an address and port. */
export function markMasters(sockets: Socket[], processes: { masterOf(process: Process): Process }) {
  for (const sharing of groupsOf(sockets, ({ protocol, address, port }) => `${protocol} ${address} ${port}`)) {
    for (const socket of sharing.length > 1 ? sharing : []) {
      // Init holds a socket only on behalf of the service that it activates.
      const owner = socket.owners.find(({ pid }) => pid !== 1) ?? socket.owners[0];
      socket.masterPid = owner && processes.masterOf(owner).pid;
    }
  }
}
