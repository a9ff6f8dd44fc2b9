import { SocketOwners } from '@/lib/agent/processes/socket-owners';
import { readSmall } from '@/lib/agent/read';
import type { RunProgram } from '@/lib/agent/run-program';
import { parseSsRow, type SsRow } from '@/lib/linux/ss';
import { messageOf } from '@/lib/model/input-error';
import { portKey } from '@/lib/model/port';
import type { Collector } from './collector';
import { occasionally } from './occasionally';
import { compareSockets } from './socket-tables';

const MAX_SOCKETS = 100;
/** The kernel walks every connection to answer. While no component lacks a port, rest this many times as long as that took. */
const REST_FACTOR = 1000;
const MAX_REST_MS = 5 * 60_000;
/** A client that chooses its source port is bound for a moment before it connects. */
const MIN_AGE_MS = 2000;

/**
 * What `ss --bound-inactive` asks the kernel, for an ss older than 6.8, since Node.js cannot open a netlink socket.
 * It sends an inet_diag_req_v2 for TCP state 13, and prints each inet_diag_msg as ss would. See sock_diag(7).
 */
export const ASK_KERNEL = String.raw`
  socket S, 16, 3, 4 or die "$!\n";
  FAMILY: for $family (2, 10) {
    send S, pack('LSSLL CCxxL x48', 72, 20, 0x301, 1, 0, $family, 6, 1 << 13), 0 or die "$!\n";
    while (defined recv S, $reply, 65536, 0) {
      while (($size, $type) = unpack 'LS', $reply) {
        $message = substr $reply, 0, $size, '';
        next FAMILY if $type == 3;
        die "the kernel refused\n" if $type != 20;
        ($port, $bytes, $inode, $options) = unpack 'x20 n x2 a16 x44 L a*', $message;
        $address = $family == 2 ? join('.', unpack 'C4', $bytes) : '[' . join(':', unpack '(H4)8', $bytes) . ']';
        while (($length, $option, $value) = unpack 'SSC', $options) {
          $address = '*' if $option == 11 && !$value && $bytes !~ /[^\0]/;
          substr $options, 0, ($length + 3) & ~3, '';
        }
        print "UNCONN 0 0 $address:$port *:* ino:$inode\n";
      }
    }
    die "$!\n";
  }`;

function askKernel(run: RunProgram) {
  let ssCan = true;
  return async () => {
    try {
      if (ssCan) return await run(['ss', '-Hnte', '--bound-inactive']);
    } catch {
      ssCan = false;
    }
    return run(['perl', '-e', ASK_KERNEL]).catch((error) => {
      throw new Error(`it takes perl, or ss 6.8 or later: ${messageOf(error)}`);
    });
  };
}

/** An older kernel answers the same request with an empty list. */
export function listsBoundSockets(release: string): boolean {
  const [major = 0, minor = 0] = release.split('.').map((part) => parseInt(part));
  return major > 6 || (major === 6 && minor >= 8);
}

/** TCP sockets that hold a port without listening or connecting. They block a bind, and have no row in /proc. */
export const bound: Collector<'bound'> = (host) => {
  const owners = new SocketOwners(host);
  const ask = askKernel(host.run);
  let seenAt: Map<number | undefined, number> | undefined;
  let supported: boolean | undefined;
  let found: SsRow[] = [];
  let restUntil = 0;

  const read = occasionally(async (): Promise<SsRow[]> => {
    const start = performance.now();
    const rows = (await ask())
      .split('\n')
      .flatMap((line) => parseSsRow(line) ?? [])
      .filter(({ inode }) => inode);
    const now = performance.now();
    restUntil = now + Math.min((now - start) * REST_FACTOR, MAX_REST_MS);
    const before = seenAt;
    const ages = (seenAt = new Map(rows.map(({ inode }) => [inode, before ? (before.get(inode) ?? now) : -Infinity])));
    const isKnownPort = ({ port }: SsRow) => host.catalog.onPort({ protocol: 'tcp', port }).length > 0;
    return rows
      .filter((row) => isKnownPort(row) || now - ages.get(row.inode)! >= MIN_AGE_MS)
      .sort((a, b) => Number(isKnownPort(b)) - Number(isKnownPort(a)) || a.port - b.port)
      .slice(0, MAX_SOCKETS);
  });

  return async ({ spec, lacking }) => {
    supported ??= listsBoundSockets(readSmall(`${host.root}/sys/kernel/osrelease`));
    if (!supported) return undefined;
    const listening = new Set(spec.listeners.map(({ inode }) => inode));
    // A socket that was held back, as too young to report, is looked for again without a rest.
    const due = lacking.length > 0 || seenAt?.size !== found.length || performance.now() >= restUntil;
    if (due) found = await read(lacking.map(portKey).join());
    const rows = found.filter(({ inode }) => !listening.has(inode));
    await owners.update(new Set(rows.map(({ inode }) => inode!)));
    // One that no process holds has closed since it was listed.
    return rows
      .filter(({ inode }) => owners.incomplete || owners.of(inode!).length > 0)
      .map(({ address, port, inode, v6Only }) => ({
        protocol: 'tcp' as const,
        address,
        port,
        inode,
        v6Only,
        owners: owners.describe(inode!),
      }))
      .sort(compareSockets);
  };
};
