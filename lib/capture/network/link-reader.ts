import type { Line } from '@/lib/capture/lines';
import type { Source } from '@/lib/capture/reader';
import { parseTunnels } from '@/lib/linux/ip-link';
import { takeWhile } from './rule-reader';

const DEVICE = /^\d+: [^\s:]+: <[A-Z_,-]*> mtu /;
/** For a paste that has lost its indentation. */
const DETAIL = /^(?:link\/|vxlan |geneve |wireguard |veth |bridge|altname |inet6? |valid_lft |addrgenmode )/;

/** Reads the tunnel devices of `ip -d link` or `ip -d address`. */
export function readLinks(first: Line, source: Source): boolean {
  if (!DEVICE.test(first.head)) return false;
  const rows = takeWhile(
    first,
    source,
    ({ head, indent }) => indent > first.indent || DEVICE.test(head) || DETAIL.test(head),
  );
  source.capture.links.push({ origin: source.terminal.originOf(first), tunnels: parseTunnels(rows.join('\n')) });
  return true;
}
