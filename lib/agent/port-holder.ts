import { parseListeners } from '@/lib/linux/proc/net-tcp';
import { Processes } from './processes/processes';
import { SocketOwners } from './processes/socket-owners';
import { splitWorkers } from './processes/workers';
import { readSocketTables } from './read';

/** Who listens on a TCP port of this machine, such as "nginx (pid 12)". Undefined if that cannot be told. */
export async function describePortHolder(port: number, root = '/proc'): Promise<string | undefined> {
  try {
    const rows = readSocketTables(root, 'tcp').flatMap((lines) => [...parseListeners(lines, 'tcp')]);
    const inodes = rows.filter((row) => row.port === port).map(({ inode }) => inode);
    if (inodes.length === 0) return undefined;
    const processes = new Processes(root);
    const owners = new SocketOwners({ root, processes });
    processes.refresh();
    await owners.update(new Set(inodes));

    const { leaders } = splitWorkers([...new Set(inodes.flatMap((inode) => owners.describe(inode)))]);
    // The text goes to a terminal, and a process chooses its own name.
    return leaders.map(({ name, pid }) => `${name.replace(/\p{C}/gu, '?')} (pid ${pid})`).join(', ') || undefined;
  } catch {
    return undefined;
  }
}
