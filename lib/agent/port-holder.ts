import { Holders } from './holders';
import { readListeners } from './proc/net-tcp';
import { Processes } from './processes';
import { splitWorkers } from './workers';

/** Who listens on a TCP port of this machine, such as "nginx (pid 12)". Undefined if that cannot be told. */
export async function describePortHolder(port: number, root = '/proc'): Promise<string | undefined> {
  try {
    const inodes = [...readListeners(root, 'tcp')].filter((row) => row.port === port).map(({ inode }) => inode);
    if (inodes.length === 0) return undefined;
    const processes = new Processes(root);
    const holders = new Holders(root, processes);
    processes.refresh();
    await holders.update(new Set(inodes));

    const pids = new Set(inodes.flatMap((inode) => holders.of(inode)));
    const { leaders } = splitWorkers([...pids].flatMap((pid) => processes.describe(pid) ?? []));
    // The text goes to a terminal, and a process chooses its own name.
    return leaders.map(({ name, pid }) => `${name.replace(/\p{C}/gu, '?')} (pid ${pid})`).join(', ') || undefined;
  } catch {
    return undefined;
  }
}
