import { ownerName } from '@/lib/model/names';
import type { Listener, Owner } from '@/lib/model/node-view';

/** Processes that an operator thinks of as one: a server and its workers, on all of its addresses. */
export type Holder = {
  /** The one that started first. Absent for the kernel, or where the owner could not be read. */
  owner?: Owner;
  kernel?: boolean;
  device?: string;
  pids: number[];
  addresses: string[];
};

const unique = <T>(values: T[]) => [...new Set(values)];

export function holdersOf(listeners: Listener[]): Holder[] {
  const holders = new Map<string, { owners: Owner[]; addresses: string[]; kernel?: boolean; device?: string }>();
  const add = (key: string, { address, kernel, device }: Listener, owner?: Owner) => {
    const holder = holders.get(key) ?? { owners: [], addresses: [], kernel, device };
    holders.set(key, holder);
    holder.addresses.push(address);
    if (owner) holder.owners.push(owner);
  };
  for (const listener of listeners) {
    if (listener.owners.length === 0) add(listener.kernel ? 'kernel' : 'unreadable', listener);
    for (const owner of listener.owners) {
      add(JSON.stringify([ownerName(owner), owner.containerId, owner.podUid, owner.unit]), listener, owner);
    }
  }
  return [...holders.values()].map(({ owners, addresses, kernel, device }) => {
    owners.sort((a, b) => (a.startedAt ?? '').localeCompare(b.startedAt ?? '') || a.pid - b.pid);
    return {
      owner: owners[0],
      kernel,
      device,
      pids: unique(owners.map(({ pid }) => pid)),
      addresses: unique(addresses),
    };
  });
}
