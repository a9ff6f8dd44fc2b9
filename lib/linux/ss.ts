import { normalizeAddress } from '@/lib/model/address';

export type SsRow = {
  /** For a listener: how many connections wait to be accepted, and how many may. */
  recvQ: number;
  sendQ: number;
  address: string;
  port: number;
  /** Only for `::`. */
  v6Only?: boolean;
  peer: string;
  /** With `-e`. */
  inode?: number;
};

/** ss leaves out the protocol, and the state, when it was asked for only one. */
const ROW = /^(?:[a-z]+ +)?(?:[A-Z][A-Z\d-]* +)?(\d+) +(\d+) +(\S+):(\d+) +(\S+)(.*)/;

/** A listener's queue is full once it holds more than its limit, not as many. */
export const isQueueFull = ({ recvQ, sendQ }: Pick<SsRow, 'recvQ' | 'sendQ'>) => recvQ > sendQ;

/**
 * A row of `ss -n`, from iproute2 4.15 or later. These write a dual-stack `::` as `*`, and an
 * IPv6-only one as `[::]`. Undefined for any other line.
 */
export function parseSsRow(line: string): SsRow | undefined {
  const [, recvQ, sendQ, local, port, peer, details] = ROW.exec(line) ?? [];
  if (!local) return undefined;
  const written = normalizeAddress(local);
  return {
    recvQ: Number(recvQ),
    sendQ: Number(sendQ),
    address: written === '*' ? '::' : written,
    port: Number(port),
    v6Only: written === '*' ? false : written === '::' || undefined,
    peer: peer!,
    inode: Number(/\bino:(\d+)/.exec(details!)?.[1]) || undefined,
  };
}
