import ipaddr from 'ipaddr.js';
import type { Listing } from '@/lib/capture/capture';
import { groupBy } from '@/lib/model/group-by';
import { portKey, type Protocol } from '@/lib/model/port';
import type { Socket } from '@/lib/model/socket-table';

type Listed = { sockets: Socket[]; listing: number; pids?: Set<number> };

const pidsOf = (sockets: Socket[]) => new Set(sockets.flatMap(({ owners }) => owners.map(({ pid }) => pid)));

/** Drops a socket shown with a host name or a truncated address, if another listing gives its exact address. */
function withoutInexactCopies(held: Listed[]): Socket[] {
  const all = held.flatMap(({ sockets }) => sockets);
  if (held.every(({ listing }) => listing === held[0]!.listing)) return all;
  const exact = all.filter(({ address }) => ipaddr.isValid(address));
  const pids = pidsOf(exact);
  const isCopy = ({ owners }: Socket) => exact.length > 0 && owners.every(({ pid }) => pids.has(pid));
  return all.filter((socket) => ipaddr.isValid(socket.address) || !isCopy(socket));
}

/**
 * One node's listeners from all its listings. Where they differ, as before and after a restart, the later one wins:
 * adding them up would show two instances that never ran together. `gone` are the pids that were replaced.
 */
export function mergeListeners(listings: Pick<Listing, 'listeners' | 'completeFor'>[]) {
  const endpoints = new Map<string, Listed>();
  const lastSeen = new Map<string, number>();
  const lastWhole = new Map<Protocol, number>();
  const gone = new Set<number>();
  let changed = false;

  for (const [listing, { listeners, completeFor }] of listings.entries()) {
    // UDP is left out, since resolvers open sockets for a moment.
    changed ||=
      lastWhole.has('tcp') && listeners.some((each) => each.protocol === 'tcp' && !lastSeen.has(portKey(each)));
    for (const protocol of completeFor) lastWhole.set(protocol, listing);
    for (const [key, sockets] of groupBy(listeners, (socket) => `${portKey(socket)} ${socket.address}`)) {
      lastSeen.set(portKey(sockets[0]!), listing);
      const earlier = endpoints.get(key);
      if (!earlier) {
        endpoints.set(key, { sockets, listing });
        continue;
      }
      const [before, now] = [(earlier.pids ??= pidsOf(earlier.sockets)), pidsOf(sockets)];
      const replaced = before.size > 0 && now.size > 0 && ![...now].some((pid) => before.has(pid));
      if (replaced) for (const pid of before) gone.add(pid);
      changed ||= replaced;
      // netstat shows one process of a shared socket, and a run without root none.
      if (replaced || now.size > before.size) endpoints.set(key, { sockets, listing });
    }
    if (gone.size) for (const pid of pidsOf(listeners)) gone.delete(pid);
  }

  const listeners: Socket[] = [];
  for (const [port, held] of groupBy(endpoints.values(), ({ sockets }) => portKey(sockets[0]!))) {
    const closed = lastSeen.get(port)! < (lastWhole.get(held[0]!.sockets[0]!.protocol) ?? 0);
    changed ||= closed;
    for (const socket of closed ? [] : withoutInexactCopies(held)) {
      if (!socket.owners.length || socket.owners.some(({ pid }) => !gone.has(pid))) listeners.push(socket);
    }
  }
  return { listeners, proven: new Set(lastWhole.keys()), gone, changed };
}
