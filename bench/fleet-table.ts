import { API_VERSION } from '@/lib/model/kubernetes-names';
import { DEFAULT_EPHEMERAL_RANGE, type Protocol } from '@/lib/model/port';
import type { Probe, Process, Socket, SocketTableSpec } from '@/lib/model/socket-table';
import { addressOf, digest, hostPodIds, nodeName, poolOf, POOLS, type HostPod } from './fleet-objects';

const LISTENERS = 60;
const PORTS_PER_DAEMON = 5;
const FAULTS = ['duplicate', 'conflict', 'probe'] as const;
const BOOTED_AT = Date.parse('2026-01-01T00:00:00Z');
export const RESERVED_PORTS = { from: 51820, to: 51871 };
const LOOPBACK = '127.0.0.1';

/** One node in a hundred has a fault. Which ones do shifts every 20 revisions, so that a long history has many. */
export function faultOf(index: number, revision: number) {
  const hundred = Math.floor(index / 100);
  return (index + hundred + Math.floor(revision / 20)) % 100 === 7 ? FAULTS[hundred % FAULTS.length] : undefined;
}

/** The same fault on seven nodes in ten, in every pool. */
export const widespreadFaultOf: typeof faultOf = (index) =>
  Math.floor(index / POOLS.length) % 10 < 7 ? 'duplicate' : undefined;

const numberFrom = (...seed: unknown[]) => parseInt(digest(...seed).slice(0, 8), 16);

/** The port that a revision moves. */
export const workerPort = (index: number, revision: number) => 50_000 + ((index * 37 + revision * 101) % 10_000);

function specOf(index: number, revision: number, fault: ReturnType<typeof faultOf>): SocketTableSpec {
  const firstPid = 500 + (numberFrom(index) % 2000);
  let started = 0;
  const run = (name: string, cgroup = `/system.slice/${name}.service`, pid = firstPid + started++): Process => ({
    pid,
    name: name.slice(0, 15),
    ppid: 1,
    exe: `/usr/bin/${name}`,
    uid: 0,
    startedAt: new Date(BOOTED_AT + index * 60_000 + pid * 10).toISOString(),
    cgroup,
  });
  const cgroupOf = (pod: HostPod, { uid, containerId } = hostPodIds(index, pod)) =>
    `/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod${uid}.slice/cri-containerd-${containerId}.scope`;

  const listeners: Socket[] = [];
  const listen = (owner: Process | undefined, port: number, address = '::', protocol: Protocol = 'tcp') => {
    const inode = (owner?.pid ?? 0) * 100 + listeners.length;
    listeners.push({ protocol, address, port, inode, ...(owner ? { owners: [owner] } : { owners: [], kernel: true }) });
  };
  const randomPort = (slot: number) => 33_000 + slot * 3000 + (numberFrom(index, slot) % 3000);

  const [kubelet, containerd, sshd, resolved, rpcbind, statd] = [
    run('kubelet'),
    run('containerd'),
    run('sshd'),
    run('systemd-resolved'),
    run('rpcbind'),
    run('rpc.statd'),
  ] as const;
  const proxy = run('kube-proxy', cgroupOf('kube-proxy'));
  const calico = run('calico-node', cgroupOf('calico-node'));
  const bird = run('bird', cgroupOf('calico-node'));
  const exporter = run('node_exporter', cgroupOf('node-exporter'));
  const stranger = run('metrics-shipper');
  const leftover = { ...hostPodIds(index, 'kube-proxy'), containerId: digest(index, 'leftover') };
  const orphan = run('kube-proxy', cgroupOf('kube-proxy', leftover));

  listen(kubelet, 10250);
  listen(kubelet, 10248, LOOPBACK);
  listen(proxy, 10249, LOOPBACK);
  listen({ duplicate: orphan, conflict: stranger, probe: proxy }[fault ?? 'probe'], 10256);
  listen(calico, 9099, LOOPBACK);
  listen(bird, 179, '0.0.0.0');
  listen(exporter, 9100);
  listen(undefined, 4789, '0.0.0.0', 'udp');
  listen(containerd, randomPort(0), LOOPBACK);
  for (const address of ['0.0.0.0', '::']) listen(sshd, 22, address);
  for (const [slot, protocol] of (['tcp', 'udp'] as const).entries()) {
    listen(resolved, 53, '127.0.0.53', protocol);
    listen(rpcbind, 111, '0.0.0.0', protocol);
    listen(statd, randomPort(1 + slot), '0.0.0.0', protocol);
    listen(statd, randomPort(3 + slot), '::', protocol);
  }
  listen(run('worker', undefined, 10_000 + revision), workerPort(index, revision), addressOf(index));
  const firstPort = 12_000 + POOLS.indexOf(poolOf(index)) * 100;
  for (let offset = 0; listeners.length < LISTENERS;) {
    const daemon = run(`${poolOf(index)}-d${offset / PORTS_PER_DAEMON}`);
    for (let held = 0; held < PORTS_PER_DAEMON; held++) listen(daemon, firstPort + offset++);
  }

  const ok = { status: 200, text: 'ok' };
  const proxyReply = fault === 'conflict' ? ok : { status: 200, keys: ['currentTime', 'lastUpdated'] };
  const probe = (port: number, path: string, reply: Partial<Probe>): Probe => ({
    address: LOOPBACK,
    port,
    path,
    ...reply,
  });
  return {
    listeners,
    instances: [kubelet, containerd, proxy, calico, bird, exporter, ...(fault === 'duplicate' ? [orphan] : [])],
    probes: [
      probe(10248, '/healthz', ok),
      probe(10256, '/healthz', proxyReply),
      probe(10256, '/livez', proxyReply),
      probe(10249, '/proxyMode', { status: 200, text: 'nftables' }),
      probe(9099, '/liveness', { status: 200 }),
      probe(9099, '/readiness', { status: fault === 'probe' ? 503 : 200 }),
    ],
    ephemeralRange: DEFAULT_EPHEMERAL_RANGE,
    reservedPorts: [RESERVED_PORTS],
    addresses: [LOOPBACK, '::1', addressOf(index)],
    localhost: [LOOPBACK, '::1'],
  };
}

/** A node's table. With each revision, one process restarts on another random port. */
export const tableObject = (index: number, revision = 0, faults = faultOf) => ({
  apiVersion: API_VERSION,
  kind: 'SocketTable',
  metadata: { name: nodeName(index) },
  spec: specOf(index, revision, faults(index, revision)),
});
