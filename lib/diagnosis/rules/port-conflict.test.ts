import { describe, expect, it } from 'vitest';
import {
  bindError,
  crashing,
  DETECTOR,
  diagnose,
  FILTERED,
  HEALTHY,
  inPod,
  inUnit,
  kindsOf,
  KUBELET_SOCKETS,
  live,
  pasted,
  peers,
  pod,
  probe,
  proc,
  PROXY,
  PROXY_EVENT,
  PROXY_METRICS,
  service,
  socket,
  tcp,
} from '@/lib/diagnosis/node.fixture';

const SQUATTED = [...KUBELET_SOCKETS, PROXY_METRICS, socket('127.0.0.1:10256', DETECTOR)];
const STRANGER = proc('legacyd', 77);

describe('a component', () => {
  it('gives one finding from its error, its process, its peers and a probe', () => {
    const view = live(SQUATTED, {
      errors: [PROXY_EVENT],
      probes: [probe(10256, '/healthz', { status: 200, text: 'ok' })],
    });
    const [finding, ...rest] = diagnose([view, ...peers(2, HEALTHY)]);
    expect(rest).toEqual([]);
    expect(finding).toMatchObject({
      kind: 'port-conflict',
      severity: 'critical',
      move: 'holder',
      ports: tcp(10256),
      title: "node-problem-detector holds kube-proxy's port 10256",
    });
    expect(finding.remedy).toContain('Move node-problem-detector to another port (--port');
    expect(finding.evidence.map(({ type }) => type)).toEqual(['socket', 'event', 'process', 'peers', 'probe']);
  });

  it('keeps its id whichever sign of need is left', () => {
    const gone = [...KUBELET_SOCKETS, socket(10256, STRANGER)];
    const findings = [
      ...diagnose(live(SQUATTED)),
      ...diagnose(live(gone, { errors: [PROXY_EVENT] })),
      ...diagnose([live(gone), ...peers(2, HEALTHY)]),
    ];
    expect(findings.map(({ id }) => id)).toEqual(Array(3).fill(findings[0].id));
  });

  it('is not in conflict when it listens elsewhere, even with an old event', () => {
    expect(
      diagnose([live([...SQUATTED, socket(10266, PROXY)], { errors: [PROXY_EVENT] }), ...peers(2, HEALTHY)]),
    ).toEqual([]);
  });

  it('has not moved just because it holds a NodePort', () => {
    expect(kindsOf(live([...SQUATTED, socket(30080, PROXY)]))).toEqual(['port-conflict']);
  });

  it('is not blocked by an unknown owner, another protocol or another address', () => {
    expect(diagnose(live([PROXY_METRICS, socket(10256)]))).toEqual([]);
    expect(diagnose(live([PROXY_METRICS, socket('udp 10256', STRANGER)]))).toEqual([]);
    expect(diagnose(live([socket(10256, PROXY), socket('192.0.2.10:10249', STRANGER)]))).toEqual([]);
  });

  it('needs the health-check node ports of Services', () => {
    const findings = diagnose(live([...HEALTHY, socket(31555, STRANGER)]), {
      services: [service(31555, { via: 'health-check' })],
    });
    expect(findings).toMatchObject([
      { kind: 'port-conflict', component: 'kube-proxy', move: 'holder', ports: tcp(31555) },
    ]);
  });

  it('may be inside k3s', () => {
    const sockets = [socket('127.0.0.1:10249', proc('k3s-agent', 9)), socket(10256, STRANGER)];
    expect(diagnose(live(sockets))).toMatchObject([{ kind: 'port-conflict', move: 'holder' }]);
    expect(kindsOf(live(sockets, { errors: [PROXY_EVENT] }))).toEqual(['port-conflict']);
  });

  it('gives way to a replacement proxy', () => {
    const view = live([PROXY_METRICS, socket(10256, proc('cilium-agent', 60))], { errors: [PROXY_EVENT] });
    expect(diagnose(view)).toMatchObject([{ kind: 'port-conflict', move: 'claimant' }]);
  });
});

describe('a bind error', () => {
  it('is one finding for TCP and UDP', () => {
    const dnsmasq = proc('dnsmasq', 80);
    const errors = [bindError('169.254.20.10:53'), bindError('udp 169.254.20.10:53')];
    const findings = diagnose(pasted([socket('0.0.0.0:53', dnsmasq), socket('udp 0.0.0.0:53', dnsmasq)], { errors }));
    expect(findings).toMatchObject([
      { component: 'node-local-dns', move: 'holder', ports: [{ protocol: 'tcp' }, { protocol: 'udp' }] },
    ]);
    expect(findings[0].remedy).toContain('bind-interfaces');
  });

  it('is a warning between programs outside the catalog, and the newcomer moves', () => {
    const view = pasted([socket(7000, STRANGER)], { errors: [bindError(7000, { program: 'queued' })] });
    expect(diagnose(view)).toMatchObject([
      { severity: 'warning', move: 'claimant', title: 'queued wants port 7000, which legacyd holds' },
    ]);
  });

  it("from kubeadm moves a stranger, but never the node's kubelet", () => {
    const errors = [bindError(10250, { program: 'kubeadm' })];
    expect(diagnose(pasted([socket(10250, STRANGER)], { errors }))).toMatchObject([{ move: 'holder' }]);
    expect(diagnose(pasted(HEALTHY, { errors }))).toMatchObject([
      { move: 'claimant', remedy: expect.stringContaining('kubeadm reset') },
    ]);
  });
});

describe('an outbound connection', () => {
  const connection = (state, ...owners) => [{ ...socket('192.0.2.10:10256', ...owners), state }];

  it.each([[connection('established', STRANGER)], [connection('time-wait')]])('holds a port', (outbound) => {
    const findings = diagnose(live([PROXY_METRICS], { outbound }));
    expect(findings).toMatchObject([{ move: 'holder', title: "An outbound connection holds kube-proxy's port 10256" }]);
    expect(findings[0].remedy).toMatch(/ip_local_reserved_ports.*ip_local_port_range/);
  });

  it('is not inferred from what a listener accepted or left behind', () => {
    const outbound = connection('time-wait');
    expect(diagnose(pasted(HEALTHY, { outbound }))).toEqual([]);
    expect(diagnose(pasted([], { outbound, instances: [PROXY], complete: FILTERED }))).toEqual([]);
    expect(kindsOf([live(KUBELET_SOCKETS, { outbound }), ...peers(2, HEALTHY)])).toEqual(['missing-component']);
  });
});

describe('a host-network pod', () => {
  const exporter = pod('node-exporter', [9100]);
  const holding = (place) => [socket(9100, proc('node_exporter', 90, place))];

  it("gives way on kubelet's port, with or without its error", () => {
    for (const errors of [[], [bindError(10250)]]) {
      const findings = diagnose(pasted(HEALTHY, { pods: [crashing(pod('webhook', [10250]))], errors }));
      expect(findings).toMatchObject([
        { severity: 'warning', move: 'claimant', title: "webhook wants kubelet's port 10250" },
      ]);
      expect(findings[0].remedy).toContain('Leave kubelet where it is');
    }
  });

  it('is told from a host unit of the same program by cgroup', () => {
    const findings = diagnose(pasted(holding(inUnit('node_exporter.service')), { pods: [crashing(exporter)] }));
    expect(findings).toMatchObject([
      { move: 'holder', remedy: expect.stringContaining('Disable node_exporter.service') },
    ]);
    expect(diagnose(pasted(holding(inPod(exporter)), { pods: [crashing(exporter)] }))).toEqual([]);
  });

  it('may be any holder while it runs and no cgroup tells', () => {
    expect(diagnose(pasted([socket(7000, proc('java', 5))], { pods: [pod('billing', [7000])] }))).toEqual([]);
    expect(diagnose(pasted(holding(), { pods: [exporter] }))).toEqual([]);
    expect(diagnose(pasted([socket(9100)], { pods: [crashing(exporter)] }))).toEqual([]);
  });

  it('is in conflict when Ready but unbound, unless it listens elsewhere', () => {
    const billing = pod('billing', [{ port: 7000, via: 'probe' }]);
    const taken = socket(7000, { ...STRANGER, ...inUnit('legacy.service') });
    expect(kindsOf(live([taken], { pods: [billing] }))).toEqual(['port-conflict']);
    expect(diagnose(live([taken, socket(7001, proc('java', 5, inPod(billing)))], { pods: [billing] }))).toEqual([]);
  });

  it('is not blocked by a stub resolver when it binds only a link-local address', () => {
    const pods = [crashing(pod('node-local-dns', [53]))];
    expect(diagnose(live([socket('127.0.0.53:53', proc('systemd-resolve', 8))], { pods }))).toMatchObject([
      { kind: 'missing-component' },
    ]);
  });
});

it('does not blame an IPv6-only socket for an IPv4 bind', () => {
  const v6 = { ...socket(8400, proc('modern', 8)), v6Only: true };
  const holders = (at, ...more) =>
    diagnose(live([v6, ...more], { errors: [bindError(at, { program: 'app' })] })).map(({ holder, evidence }) => [
      holder,
      evidence.length,
    ]);
  expect(holders('192.0.2.10:8400')).toEqual([]);
  expect(holders('0.0.0.0:8400', socket('0.0.0.0:8400', proc('legacy', 9)))).toEqual([['legacy', 2]]);
  expect(holders('[::]:8400')).toEqual([['modern', 2]]);
});

it("names the device behind the kernel's socket", () => {
  const kernel = (port) => ({ ...socket(`udp 0.0.0.0:${port}`), kernel: true });
  const tunnels = [
    { name: 'flannel.1', kind: 'vxlan', port: 8472 },
    { name: 'wg0', kind: 'wireguard' },
  ];
  const view = live([kernel(8472), kernel(51820)], {
    tunnels,
    errors: [bindError('udp 0.0.0.0:8472', { program: 'overlay' })],
  });
  expect(view.listeners.map(({ device }) => device)).toEqual(['flannel.1', 'wg0']);
  expect(diagnose(view)).toMatchObject([
    { holder: 'device flannel.1', remedy: expect.stringContaining('ip link delete') },
  ]);
});
