import { expect } from 'vitest';
import { Catalog } from '@/lib/catalog/catalog';
import { diagnoseCapture } from '@/lib/diagnosis/diagnose-capture';
import { formatEndpoint } from '@/lib/model/address';
import { isFault } from '@/lib/model/finding';
import type { PortChoice } from '@/lib/model/port';
import type { Socket } from '@/lib/model/socket-table';
import { readCaptures } from './read-captures';

type Input = string | Buffer | Record<string, string | Buffer>;

export const catalog = new Catalog();

/** Reads `{fileName: content}`, or one text as n1.txt. */
export function read(input: Input, node?: string, ports?: PortChoice[]) {
  const files = Object.entries(typeof input === 'string' || Buffer.isBuffer(input) ? { 'n1.txt': input } : input);
  return readCaptures(
    files.map(([name, content]) => ({ name, bytes: Buffer.from(content) })),
    { catalog, node, ports },
  );
}

export const viewOf = (input: Input) => read(input).facts.nodes[0];
export const namesOf = (input: Input, node?: string) => read(input, node).facts.nodes.map(({ name }) => name);

/** Sockets as `tcp [::]:80 nginx/7`. */
export const brief = (sockets: Socket[]) =>
  sockets.map(({ protocol, address, port, owners }) =>
    [protocol, formatEndpoint(address, port), ...owners.map(({ name, pid }) => `${name}/${pid}`)].join(' '),
  );

export const SS_HEADER = 'Netid State  Recv-Q Send-Q Local Address:Port Peer Address:Port Process';

/** A row of ss, from the same notation. */
export function ssRow(socket: string) {
  const [protocol, local = '', ...owners] = socket.split(' ');
  const users = owners.map((owner) => owner.replace(/(.*)\/(\d+)/, '("$1",pid=$2,fd=4)')).join(',');
  const peer = local.startsWith('[') ? '[::]:*' : '0.0.0.0:*';
  return `${protocol}   ${protocol === 'udp' ? 'UNCONN' : 'LISTEN'} 0      128    ${local}   ${peer}   ${users && `users:(${users})`}`;
}

export const ssTable = (...sockets: string[]) => [SS_HEADER, ...sockets.map(ssRow), ''].join('\n');

export const BASE = ['tcp 0.0.0.0:22 sshd/400', 'tcp 127.0.0.1:10248 kubelet/500', 'tcp [::]:10250 kubelet/500'];
export const PROXY = ['tcp 127.0.0.1:10249 kube-proxy/600', 'tcp [::]:10256 kube-proxy/600'];
export const inUse = (endpoint: string, protocol = 'tcp') =>
  `listen ${protocol} ${endpoint}: bind: address already in use`;

export const healthy = (...more: string[]) => ssTable(...BASE, ...PROXY, ...more);

/** The report and the findings that need attention, as `diagnose` gives them. */
export function diagnosed(input: Input, ports?: PortChoice[]) {
  const capture = read(input, undefined, ports);
  const { findings, report } = diagnoseCapture('test', capture, { catalog, ports });
  return { faults: findings.filter(isFault), report, nodes: capture.facts.nodes };
}

/** The input must give exactly one finding, with these fields and these words in it. */
export function expectFinding(input: Input, fields: object, ...words: string[]) {
  const { faults, report } = diagnosed(input);
  expect(faults).toMatchObject([fields]);
  expect(report.setAside).toEqual([]);
  for (const word of words) expect(JSON.stringify(faults)).toContain(word);
}
