import type { PortHint } from '@/lib/capture/capture';
import { findEndpoints } from '@/lib/objects/bind-error-endpoints';
import { parseLogPrefix } from '@/lib/objects/log-prefix';

/** Frames of Java, Python, Node.js, Ruby and Rust, which can run to hundreds of lines between a port and its error. */
export const STACK_FRAME =
  /^(?:at \S+ ?\(|at \S+:\d+|\.\.\. \d+ (?:more|common frames)|File "[^"]+", line \d|from \S+:\d+:in |\d+: +\S+$|[~^]+$)/;

const OWN_PORT = /listen|bind|serv(?:e|ing)|start|expos|running (?:on|at)|\bport\b|_port|connector|protocolhandler/i;
const OTHERS_PORT =
  /\b(?:connect(?:ing|ed|ion)?|dial(?:ing)?|upstream|backend|peer|remote|scrap(?:e|ing)|sending|forwarding|GET|POST)\b|\bfrom \S*\d/i;

export const DEVICE_ERROR =
  /RTNETLINK answers|netlink|to UP state|(?:set(?:ting)?|bring(?:ing)?) (?:up )?(?:link|interface|device)\b|link set \S+ up|container networking/i;

/** The default ports of network plugins' tunnel devices. */
const TUNNELS: [device: RegExp, port: number][] = [
  [/\bflannel(?:-v6)?\.\d|\bcilium_vxlan/, 8472],
  [/\bvxlan(?:-v6)?\.calico/, 4789],
  [/\bcilium_geneve|\bgenev_sys/, 6081],
];

function tunnelPorts(text: string): PortHint[] {
  return TUNNELS.filter(([device]) => device.test(text)).map(([, port]) => ({ protocol: 'udp', port }));
}

/** The ports that a line says its program listens on, or is about to. */
function announcedPorts(text: string): PortHint[] {
  if (!OWN_PORT.test(text) || OTHERS_PORT.test(text)) return [];
  const protocol = /\budp\b/i.test(text) ? 'udp' : undefined;
  return findEndpoints(text)
    .filter(({ port }) => port >= 1 && port <= 65535)
    .map(({ address, port }) => ({ protocol, address, port }));
}

/** A journal mixes the lines of many hosts and programs, and `kubectl logs --prefix` those of many pods. */
export function writerOf(text: string): string {
  const { host, program, pod } = parseLogPrefix(text);
  return [host, program, pod].join(' ');
}

/** The ports of the first of these lines that announces any and has the same writer as the error. */
export function portsNear(errorLine: string, lines: string[]): PortHint[] | undefined {
  const writer = writerOf(errorLine);
  const aboutDevice = DEVICE_ERROR.test(errorLine);
  for (const text of aboutDevice ? [errorLine, ...lines] : lines) {
    const ports = aboutDevice ? tunnelPorts(text) : announcedPorts(text);
    if (ports.length && writerOf(text) === writer) return ports;
  }
}
