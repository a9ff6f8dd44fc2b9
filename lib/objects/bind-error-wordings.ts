import type { BindError } from '@/lib/model/bind-error';
import type { Protocol } from '@/lib/model/port';

/** As glibc, musl, Windows, libuv and nginx's errno put them. */
export const CAUSES: Record<BindError['cause'], string> = {
  'address-in-use': String.raw`address (?:already )?in use|only one usage of each socket address|EADDRINUSE|failed \(98:|is in use|(?:is|was) already (?:in use|allocated)|connection in use`,
  'address-unavailable': String.raw`can(?:not|'t) assign requested address|address not available|EADDRNOTAVAIL|failed \(99:`,
  'permission-denied': String.raw`permission denied|EACCES|failed \(13:`,
};

export const ANY_CAUSE = `(?:${Object.values(CAUSES).join('|')})`;
const ADDRESS = String.raw`(?<address>\[[\da-f:.]{2,45}(?:%[\w.-]{1,15})?\]|[\da-f]{0,4}:[\da-f:.]{1,40}|[\w.*-]{0,253})`;
const PORT = String.raw`(?<port>\d{1,5})\b`;
const ENDPOINT = `${ADDRESS}:${PORT}`;
const TUPLE = String.raw`\('${ADDRESS}', ${PORT}(?:, \d+, \d+)?\)`;
const PROTOCOL = '(?<protocol>tcp|udp|sctp)';

type Wording = { pattern: RegExp; program?: string; protocol?: Protocol; port?: number };
const wording = (source: string, rest?: Omit<Wording, 'pattern'>): Wording => ({
  pattern: new RegExp(source, 'i'),
  ...rest,
});

/** Each pattern matches the error's phrase and no free text, because the match is kept. */
export const WORDINGS: Wording[] = [
  // Go
  wording(`listen ${PROTOCOL}[46]? ?${ENDPOINT}: (?:bind|listen): ${ANY_CAUSE}`),
  wording(String.raw`(?:bind|listen)\(\) to ${ENDPOINT}(?:, backlog \d+)? failed \(\d\d: [^()]{1,60}\)`, {
    program: 'nginx',
  }),
  wording(String.raw`(?<=Port-\d{1,5}\]: )Port ${PORT} is in use`, { program: 'kubeadm' }),
  // Early releases give no check's name, so only the control plane's ports tell that it is kubeadm.
  wording(String.raw`^Port (?=6443|23(?:79|80)|1025\d)${PORT} is in use$`, { program: 'kubeadm' }),
  wording(String.raw`cannot bind (?:${PROTOCOL} )?socket \(${ANY_CAUSE}\) (?:for )?\[${ENDPOINT}\]`, {
    program: 'haproxy',
  }),
  wording(`cannot bind '${ENDPOINT}': ${ANY_CAUSE}`, { program: 'envoy' }),
  wording(String.raw`failed to create listening socket for (?:port ${PORT}|${ADDRESS}): ${ANY_CAUSE}`, {
    program: 'dnsmasq',
    protocol: 'udp',
    port: 53,
  }),
  wording(`Bind to port ${PORT} on ${ADDRESS} failed: ${ANY_CAUSE}`, { program: 'sshd' }),
  // Node.js says `listen` of a TCP socket and `bind` of a UDP one.
  wording(`listen (?=E[A-Z]{5})${ANY_CAUSE}(?:: ${ANY_CAUSE})? ${ENDPOINT}`),
  wording(`bind (?=E[A-Z]{5})${ANY_CAUSE} ${ENDPOINT}`, { protocol: 'udp' }),
  // Python's asyncio, and Gunicorn
  wording(String.raw`bind on address ${TUPLE}: (?:\[errno \d+\] )?${ANY_CAUSE}`),
  wording(`Connection in use: ${TUPLE}`),
  // Ruby
  wording(String.raw`${ANY_CAUSE} - bind\(2\) for "?${ADDRESS}"? port ${PORT}`),
  // Docker
  wording(`Bind for ${ENDPOINT} failed: port is already allocated`),
  wording(String.raw`bind host port (?:for )?${ENDPOINT}(?::[\d.]{7,15}:\d{1,5})?/${PROTOCOL}: ${ANY_CAUSE}`),
  // Spring Boot, Flask, ingress-nginx and others
  wording(String.raw`\b(?:${PROTOCOL} )?port ${PORT} (?:is|was) (?:already )?in use`),
];

/** Who says what, for lines that carry no tag. */
export const SPEAKERS: [program: string, says: RegExp][] = [
  [
    'kube-proxy',
    /start (?:node |proxier |proxy )?healthz on|starting metrics server failed|(?:nodePort|externalIP) for |failed to start healthcheck|"Healthz server failed"|\b(?:proxier|proxier_health|proxy_health|service_health)\.go:/i,
  ],
  [
    'kubelet',
    /Failed to listen and serve|Starting healthz? server failed|Failed to start healthz server|failed to run Kubelet|\b(?:docker_service|kubelet)\.go:/i,
  ],
  ['node_exporter', /\bnode_exporter\.go:/],
  ['node-problem-detector', /\b(?:node_problem_detector|k8s_exporter)\.go:/],
  ['etcd', /\betcdmain\b/],
  ['nginx-ingress-controller', /in use\. Please check the flag --/],
  ['docker-proxy', /starting userland proxy|driver failed programming external connectivity/i],
];
