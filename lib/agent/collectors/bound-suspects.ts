import { setImmediate } from 'node:timers/promises';
import { holdsSocket, readDescriptors } from '@/lib/agent/processes/descriptors';
import { ifReadable, readLinesIfPresent } from '@/lib/agent/read';
import { parseInodes, SOCKET_TABLES } from '@/lib/linux/proc/net-inodes';
import { portKey, samePort } from '@/lib/model/port';
import type { Collector, Host } from './collector';
import { sharesNetwork } from './instances';

/** After a search, rest this many times as long as it took, unless another port is lacking: 0.1% of a core. */
const REST_FACTOR = 1000;
const MAX_SUSPECTS = 20;

type Descriptor = { pid: number; fd: number; inode: number };

/** One for each process that has a socket which no table lists. This reads every table and every descriptor. */
async function findUnlisted({ root, processes }: Host): Promise<Descriptor[]> {
  const readTables = (visit: (inode: number) => void) => {
    for (const table of SOCKET_TABLES) {
      for (const inode of parseInodes(readLinesIfPresent(`${root}/net/${table}`), table)) visit(inode);
    }
  };
  const listed = new Set<number>();
  readTables((inode) => listed.add(inode));
  const unlisted = new Map<number, Descriptor>();
  for (const { pid } of processes.running()) {
    if (pid === process.pid || !ifReadable(() => sharesNetwork(root, pid))) continue;
    // Standard input and output may be Unix sockets from another namespace, which this one's tables do not list either.
    const found = (fd: number, inode: number) =>
      fd <= 2 || listed.has(inode) || unlisted.set(inode, { pid, fd, inode });
    ifReadable(() => [...readDescriptors(root, pid, found)]);
    await setImmediate();
  }
  // Some were opened after the tables were read, and the kernel may have skipped a row.
  if (unlisted.size > 0) readTables((inode) => unlisted.delete(inode));
  return [...new Map([...unlisted.values()].map((descriptor) => [descriptor.pid, descriptor])).values()];
}

/** Where the kernel does not list bound sockets, and a running component lacks a port that no visible socket holds. */
export const boundSuspects: Collector<'boundSuspects'> = (host) => {
  let suspects: Descriptor[] = [];
  let before = '';
  let searched = '';
  let restUntil = 0;

  return async ({ spec, lacking, unread }) => {
    const unexplained = lacking.filter(
      (port) => port.protocol === 'tcp' && !spec.outbound?.some((row) => samePort(row, port)),
    );
    const key = unexplained.map(portKey).join();
    // A component that has just started has had no time to bind.
    const lasting = key === before || host.processes.scan === 1;
    before = key;
    if (spec.bound || !key || !lasting) return undefined;
    unread.note('bound', 'sockets that are bound without listening are listed only by Linux 6.8 and later');

    const now = performance.now();
    if (now >= restUntil || !unexplained.every((port) => searched.split(',').includes(portKey(port)))) {
      suspects = await findUnlisted(host);
      searched = key;
      restUntil = now + (performance.now() - now) * REST_FACTOR;
    }
    suspects = suspects.filter(({ pid, fd, inode }) => holdsSocket(host.root, pid, fd, inode));
    return suspects.slice(0, MAX_SUSPECTS).flatMap(({ pid }) => host.processes.describe(pid) ?? []);
  };
};
