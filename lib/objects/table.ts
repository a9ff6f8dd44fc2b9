import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { normalizeAddress } from '@/lib/model/address';
import type { Table } from '@/lib/model/objects';
import { processSchema, socketTableSpecSchema, type Process, type SocketTableSpec } from '@/lib/model/socket-table';
import { metadataOf, record, text, writtenAt } from './raw';
import { withoutUnreadable } from './table-repair';

const MAX_REASON_LENGTH = 200;
const PROCESS_FIELDS = processSchema.keyof().options;

/** Most names, paths and units are the same on every node, but each table is parsed into strings of its own. */
const commonTexts = new LRUCache<string, string>({ max: 2000, memoMethod: (text) => text });

/** A fleet holds hundreds of thousands of sockets, so a node's equal processes, owner lists and addresses are stored once. */
function compact(spec: SocketTableSpec): SocketTableSpec {
  const addresses = new Map(['0.0.0.0', '::', '127.0.0.1', '::1'].map((address) => [address, address]));
  const normalized = (address: string) =>
    addresses.get(address) ?? addresses.set(address, normalizeAddress(address)).get(address)!;

  const byPid = new Map<number, [Process]>();
  const alone = (process: Process): [Process] => {
    const known = byPid.get(process.pid);
    if (known && PROCESS_FIELDS.every((field) => known[0][field] === process[field])) return known;
    for (const field of ['name', 'exe', 'cgroup'] as const)
      if (process[field]) process[field] = commonTexts.memo(process[field]);
    return byPid.set(process.pid, [process]).get(process.pid)!;
  };
  const shared = (processes: Process[]) =>
    processes.length === 1 ? alone(processes[0]!) : processes.map((process) => alone(process)[0]);

  for (const socket of [...spec.listeners, ...(spec.outbound ?? []), ...(spec.bound ?? [])]) {
    socket.address = normalized(socket.address);
    socket.owners = shared(socket.owners);
  }
  for (const probe of spec.probes ?? []) probe.address = normalized(probe.address);
  if (spec.instances) spec.instances = shared(spec.instances);
  if (spec.addresses) spec.addresses = spec.addresses.map(normalized);
  if (spec.localhost) spec.localhost = spec.localhost.map(normalized);
  return spec;
}

function reasonOf({ issues: [issue] }: z.ZodError): string {
  const place = z.core.toDotPath(['spec', ...issue!.path]);
  return `${place}: ${issue!.message}`.slice(0, MAX_REASON_LENGTH);
}

export function trimTable(raw: unknown): Table {
  const { spec } = record(raw);
  let parsed = socketTableSpecSchema.safeParse(spec);
  if (!parsed.success) parsed = socketTableSpecSchema.safeParse(withoutUnreadable(spec, parsed.error.issues));
  const content = parsed.success ? { spec: compact(parsed.data) } : { malformed: reasonOf(parsed.error) };
  return { node: text(metadataOf(raw).name) ?? '', writtenAt: writtenAt(raw), ...content };
}
