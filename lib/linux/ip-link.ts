import type { Tunnel } from '@/lib/model/socket-table';

/** The tunnel devices in `ip -d link` or `ip -d address`, with or without `-o`. One that is down holds no port. */
export function parseTunnels(text: string): Tunnel[] {
  return text.split(/^(?=[ \t]{0,8}\d+: )/m).flatMap((device) => {
    const [, name, flags] = /^\s*\d+: ([^\s:@]+)(?:@\S+)?: <([^>]*)>/.exec(device) ?? [];
    const [, kind, details] = /(?:^|\\)[ \t]{0,16}(vxlan|geneve|wireguard)\b(?![.:-])(.*)/m.exec(device) ?? [];
    if (!name || !kind || !flags!.split(',').includes('UP')) return [];
    const port = Number(/\bdstport (\d{1,5})\b/.exec(details!)?.[1]);
    return { name, kind, port: port <= 65535 ? port : undefined };
  });
}

/** `wg show all listen-port`: the port of each WireGuard device, by its name. */
export const parseWireGuardPorts = (text: string) =>
  new Map(Array.from(text.matchAll(/^(\S+)\t(\d+)$/gm), ([, name, port]) => [name!, Number(port)]));
