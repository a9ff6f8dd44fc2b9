// Turns the lines of nodes.fixture.ts into what an agent would report, and into what a person would paste.
//   place       a systemd unit, a /cgroup, `kernel`, or namespace/workload[:container]; the namespace `static` has static pods
//   executable  with a leading + it is a child of the line above
//   socket      [udp/][address:]port, where the address may be `lo` or `node`; a final ! means that its pod declares it
import { createHash } from 'node:crypto';
import { runningComponents } from '@/lib/agent/collectors/instances';
import { probeTargets } from '@/lib/agent/probing/probe-targets';
import { readCaptures } from '@/lib/capture/read-captures';
import { catalog, kubeNode, socket } from '@/lib/diagnosis/node.fixture';
import { formatEndpoint } from '@/lib/model/address';
import { DEFAULT_EPHEMERAL_RANGE } from '@/lib/model/port';
import { joinNodeView } from '@/lib/objects/join';

const NODE_IP = '192.0.2.10';
const hash = (text: string) => createHash('sha256').update(text).digest('hex');

function podOf(place: string, node: string, pods) {
  const [, namespace, workload, container = workload] = /^(.+)\/([^:]+)(?::(.+))?$/.exec(place);
  const isStatic = namespace === 'static';
  const name = `${workload}-${isStatic ? node : 'x7k2p'}`;
  const uid = hash(name).slice(0, 32);
  if (!pods.has(name)) {
    const identity = isStatic
      ? { namespace: 'kube-system', staticUid: uid }
      : { namespace, uid, workload: { kind: 'DaemonSet', name: workload } };
    pods.set(name, {
      ...identity,
      name,
      hostNetwork: true,
      phase: 'Running',
      terminating: false,
      ports: [],
      containers: [],
    });
  }
  const pod = pods.get(name);
  const id = hash(name + container);
  if (!pod.containers.some((each) => each.id === id))
    pod.containers.push({ name: container, id, running: true, ready: true, restarts: 0 });
  return {
    pod,
    container,
    cgroup: `/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod${uid}.slice/cri-containerd-${id}.scope`,
  };
}

export function machine(name: string, { processes: lines, labels }) {
  const pods = new Map();
  const processes = [];
  const listeners = [];
  for (const line of lines.trim().split('\n')) {
    const [place, ...words] = line.trim().split(/ +/);
    const inPod = /^[^/]+\//.test(place) ? podOf(place, name, pods) : undefined;
    const file = place === 'kernel' ? undefined : words.shift();
    const process = file && {
      pid: 1000 + 10 * processes.length,
      ppid: file.startsWith('+') ? processes.at(-1).pid : 1,
      name: file.replace('+', '').slice(0, 15),
      exe: `/usr/bin/${file.replace('+', '')}`,
      cgroup: inPod?.cgroup ?? (place.startsWith('/') ? place : `/system.slice/${place}`),
    };
    if (process) processes.push(process);
    for (const word of words) {
      const at = socket(
        word.replace('udp/', 'udp ').replace('lo:', '127.0.0.1:').replace('node:', `${NODE_IP}:`).replace('!', ''),
      );
      listeners.push(process ? { ...at, owners: [process] } : { ...at, kernel: true });
      if (word.endsWith('!'))
        inPod.pod.ports.push({
          protocol: at.protocol,
          port: at.port,
          container: inPod.container,
          via: 'container-port',
        });
    }
  }
  return { name, labels, processes, listeners, pods: [...pods.values()], localhost: ['127.0.0.1'], log: '' };
}

/** What each program answers. TLS ports want credentials, and a plain request to one gets 400. */
function replyOf({ name, cgroup }, { port, path, tls }, { processes }) {
  if (name === 'containerd') return { error: 'tls' };
  if (name === 'node-problem-de' || name === 'kubelet') return { status: 200, text: 'ok' };
  if (port === 2381 && processes.some(({ name }) => name === 'crio'))
    return { status: 400, text: 'Client sent an HTTP request to an HTTPS server.' };
  if (port === 2381) return { status: 200, keys: ['health', 'reason'] };
  if (port === 10256 && name !== 'kube-proxy' && !/k3s|kubelite/.test(cgroup) && path === '/livez')
    return { status: 404 };
  if (port === 10256) return { status: 200, keys: ['currentTime', 'lastUpdated'] };
  if (path === '/proxyMode') return { status: 200, text: 'iptables' };
  if (tls && port === 6443) return { status: 401, keys: ['code', 'kind', 'status'] };
  return { status: 200, text: name === 'kube-router' || name === 'node-cache' ? 'OK' : 'ok' };
}

/** The agent's own choice of instances and probes, so that a request to a stranger would show. */
export function reportOf(node) {
  const { processes, listeners, localhost, reservedPorts } = node;
  const instances = processes.filter((process) => catalog.identify(process));
  const addresses = [
    ...new Set(['127.0.0.1', ...listeners.map(({ address }) => address).filter((each) => /^[1-9]/.test(each))]),
  ];
  const probes = probeTargets({ listeners, running: runningComponents(instances, catalog), addresses }, catalog).map(
    (target) => {
      const [owner] = listeners.find(({ port }) => port === target.port).owners;
      return { address: target.addresses[0], port: target.port, path: target.path, ...replyOf(owner, target, node) };
    },
  );
  return { listeners, instances, probes, addresses, localhost, reservedPorts, ephemeralRange: DEFAULT_EPHEMERAL_RANGE };
}

const pastedOf = (files) =>
  readCaptures(
    files.map(([name, text]) => ({ name: `${name}.txt`, bytes: Buffer.from(text) })),
    { catalog },
  ).facts.nodes;

export const asLive = (nodes) =>
  nodes.map((node) => {
    const { name, labels, pods, log } = node;
    const logErrors = log ? pastedOf([[name, log]])[0].bindErrors : [];
    return joinNodeView(
      {
        name,
        node: labels && kubeNode({ name, labels }),
        sight: 'live',
        spec: reportOf(node),
        pods,
        events: [],
        logErrors,
      },
      catalog,
    );
  });

const ss = ({ listeners }) => [
  '$ sudo ss -lntup',
  'Netid State  Recv-Q Send-Q Local Address:Port Peer Address:Port Process',
  ...listeners.map(({ protocol, address, port, owners }) => {
    const users = owners.map(({ name, pid }) => `users:(("${name}",pid=${pid},fd=7))`);
    const ends = address === '::' ? `*:${port} *:*` : `${formatEndpoint(address, port)} 0.0.0.0:*`;
    return `${protocol}   ${protocol === 'udp' ? 'UNCONN' : 'LISTEN'} 0      4096   ${ends}   ${users}`;
  }),
];

const ps = ({ processes }) => [
  '$ ps -ef',
  'UID          PID    PPID  C STIME TTY          TIME CMD',
  'root           1       0  0 Jan05 ?        00:00:09 /sbin/init',
  'root           2       0  0 Jan05 ?        00:00:00 [kthreadd]',
  ...processes.map(
    ({ pid, ppid, exe }) =>
      `root     ${String(pid).padStart(7)} ${String(ppid).padStart(7)}  0 Jan05 ?        00:01:12 ${exe}`,
  ),
];

const pasted =
  (...commands) =>
  (nodes) =>
    pastedOf(
      nodes.map((node) => [
        node.name,
        [...commands.flatMap((command) => command(node)), '$ journalctl -b -p err', node.log, ''].join('\n'),
      ]),
    );

export const SIGHTS = { live: asLive, 'pasted ss': pasted(ss), 'pasted ss and ps': pasted(ss, ps) };
