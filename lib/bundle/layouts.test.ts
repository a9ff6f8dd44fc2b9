import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { BASE, healthy, inUse, PROXY, ssTable } from '@/lib/capture/captures.fixture';
import { diagnoseBundle, diagnoseInputs, json, listOf, nodeObject, podObject, streamed } from './bundle.fixture';

const TAKEN = ssTable(...BASE, PROXY[0], 'tcp 127.0.0.1:10256 node-problem-de/800');
const PROXY_ERROR = `E0302 09:00:00.000000       1 server.go:1] "Healthz server failed" err="${inUse('0.0.0.0:10256')}"\n`;
const RULES = `*nat
:PREROUTING ACCEPT [0:0]
:CNI-HOSTPORT-DNAT - [0:0]
:CNI-DN-1 - [0:0]
-A PREROUTING -m addrtype --dst-type LOCAL -j CNI-HOSTPORT-DNAT
-A CNI-HOSTPORT-DNAT -p tcp -m comment --comment "dnat name: \\"net\\" id: \\"abc\\"" -m multiport --dports 8080 -j CNI-DN-1
-A CNI-DN-1 -p tcp -m tcp --dport 8080 -j DNAT --to-destination 10.244.0.9:80
COMMIT
`;
const NETSTAT = `Active Internet connections (servers and established)
Proto Recv-Q Send-Q Local Address Foreign Address State PID/Program name
tcp 0 0 127.0.0.1:10249 0.0.0.0:* LISTEN 600/kube-proxy
tcp6 0 0 :::10250 :::* LISTEN 500/kubelet
`;
const netstat = (holder) => `${NETSTAT}tcp 0 0 0.0.0.0:10256 0.0.0.0:* LISTEN ${holder}\n`;
const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

describe('a sos report', () => {
  const journal = (day, text) => `Mar ${day} 09:00:00 worker-7 kube-proxy[600]: ${text}\n`;
  const report = (sockets, folder = 'sosreport-worker-7-2026-03-02-abcdefg') =>
    within(folder, {
      'etc/sysconfig/iptables': RULES,
      'var/lib/saved/ss.txt': TAKEN,
      'sos_commands/logs/journalctl_--no-pager': journal('02', inUse('0.0.0.0:10256')),
      'sos_commands/logs/journalctl_--no-pager_--boot_-1': journal('01', inUse(':22')),
      'sos_commands/networking/ss_-peaonmi': sockets,
      'sos_commands/networking/netstat_-W_-neopa': netstat('1/earlier'),
      'sos_commands/networking/ip_netns_exec_cni-1_netstat_-W_-neopa': netstat('9/nginx'),
      'sos_commands/networking/namespaces/cni-1/ip_netns_exec_cni-1_ss_-peaonmi': TAKEN,
      'proc/sys/net/ipv4/ip_local_port_range': '32768\t60999\n',
      'proc/sys/net/ipv4/ip_local_reserved_ports': '\n',
    });

  test('is quiet when its sockets show that a logged error is over', async () => {
    const { faults, nodes, report: read } = await diagnoseBundle(report(healthy()));
    expect(faults).toEqual([]);
    expect(nodes).toMatchObject([
      { name: 'worker-7', complete: { tcp: true, udp: true }, reservedPorts: [], ephemeralRange: { from: 32768 } },
    ]);
    expect(nodes[0].forwarding).toBeUndefined();
    expect(read.setAside).toMatchObject([{ port: 10256, reason: expect.stringContaining('it is over') }]);
  });

  test('shows a fault that lasts, under any folder name', async () => {
    const files = { ...report(TAKEN, 'case'), 'case/sos_commands/host/hostname': 'worker-7.corp\n' };
    expect((await diagnoseBundle(files)).faults).toEqual(['port-conflict worker-7.corp']);
  });
});

test("the EKS log collector's archive has a node's name, sockets and pods' logs", async () => {
  const id = 'a'.repeat(64);
  const archive = (holder) => ({
    './kernel/uname.txt': 'Linux ip-10-0-1-5.ec2.internal 6.1.0 #1 SMP x86_64 GNU/Linux\n',
    './system/ps-threads.txt': 'UID PID SPID PPID C STIME TTY TIME CMD\nroot 600 601 1 0 10:00 ? 00:00:01 kube-proxy\n',
    './system/netstat.txt': netstat(holder),
    './system/instance-id.txt': 'i-0abc\n',
    [`./var_log/kube-proxy-x7k2p_kube-system_kube-proxy-${id}.log`]: `2026-03-02T09:00:00.1Z stderr F ${PROXY_ERROR}`,
    [`./var_log/ebs-csi-node-x7k2p_kube-system_plugin-${id}.log`]: `2026-03-02T09:00:00.1Z stderr F ${inUse(':10250')}`,
  });
  expect((await diagnoseBundle(archive('800/node-problem-d'))).faults).toEqual([
    'port-conflict ip-10-0-1-5.ec2.internal',
  ]);
  const { faults, nodes } = await diagnoseBundle(archive('600/kube-proxy'));
  expect([faults, nodes.map(({ complete }) => complete)]).toMatchObject([[], [{ tcp: true, udp: false }]]);
});

const NODES = listOf('Node', ['n1', 'n2'].map(nodeObject));
const SYSTEM_PODS = listOf('Pod', [
  podObject('kube-system', 'kube-proxy-aaaaa', 'n1', { ready: false }),
  podObject('kube-system', 'kube-proxy-bbbbb', 'n2'),
]);
const DEFAULT_PODS = listOf('Pod', [podObject('default', 'web', 'n2', { hostNetwork: false })]);
const WEB_LOG = `${TAKEN}Mar 02 09:00:00 other-host nginx[900]: ${inUse(':80')}\n`;
const RESULT = { names: ['n1', 'n2'], faults: ['bind-failure n1'] };

test("in a Troubleshoot bundle, a pod's earlier log counts only while the pod is down", async () => {
  const files = within('support-bundle-2026-03-02T09_00_00/cluster-resources', {
    'nodes.json': json(NODES),
    'pods/kube-system.json': json(SYSTEM_PODS),
    'pods/default.json': json(DEFAULT_PODS),
    'pods/logs/kube-system/kube-proxy-aaaaa/kube-proxy-previous.log': PROXY_ERROR,
    'pods/logs/kube-system/kube-proxy-bbbbb/kube-proxy-previous.log': PROXY_ERROR,
    'pods/logs/default/web/main.log': WEB_LOG,
    'pods/logs/default/gone/main.log': WEB_LOG,
  });
  const result = await diagnoseBundle(files);
  expect(result).toMatchObject(RESULT);
  expect(result.report.setAside.map(({ pod }) => pod).sort()).toEqual([
    'default/gone',
    'default/web',
    'kube-system/kube-proxy-bbbbb',
  ]);
});

test("Troubleshoot's host collectors are judged by the command that it records", async () => {
  const run = (node, command) =>
    within(`sb/host-collectors/${node}`, {
      'run-host/ports.txt': netstat('600/kube-proxy'),
      'run-host/ports-info.json': JSON.stringify({ command }),
      'system/sysctl.json': JSON.stringify({ 'net.ipv4.ip_local_port_range': '40000\t50000' }),
    });
  const { nodes } = await diagnoseBundle({
    ...run('n1', '/bin/netstat -t -u -l -p -n'),
    ...run('n2', '/bin/sh -c netstat -tlpn | head'),
  });
  expect(nodes.map(({ name, complete, ephemeralRange }) => [name, complete.tcp, ephemeralRange.from])).toEqual([
    ['n1', true, 40000],
    ['n2', false, 40000],
  ]);
});

test("must-gather's journals count for the host of each line, unless the error is old", async () => {
  const line = (day, host) => `Mar ${day} 09:00:00.000001 ${host} kubenswrapper[900]: ${inUse(':10250')}\n`;
  const files = within('must-gather.local.1/image-sha256-1', {
    ...Object.fromEntries(
      ['n1', 'n2'].map((name) => [`cluster-scoped-resources/core/nodes/${name}.yaml`, dump(nodeObject(name))]),
    ),
    'namespaces/default/core/pods.yaml': `---\n${dump(DEFAULT_PODS)}`,
    'namespaces/default/pods/web/main/main/logs/current.log': WEB_LOG,
    'namespaces/default/core/configmaps.yaml': RULES,
    'host_service_logs/masters/kubelet_service.log': line('01', 'n2') + line('05', 'n1'),
  });
  expect(await diagnoseBundle(files)).toMatchObject(RESULT);
});

describe('kubectl cluster-info dump', () => {
  const log = (pod, text) =>
    `==== START logs for container main of pod ${pod} ====\n${text}==== END logs for container main of pod ${pod} ====\n`;
  const files = {
    'nodes.json': json(NODES),
    'kube-system/pods.json': json(SYSTEM_PODS),
    'kube-system/kube-proxy-aaaaa/logs.txt': log('kube-system/kube-proxy-aaaaa', PROXY_ERROR),
    'default/pods.json': json(DEFAULT_PODS),
    'default/web/logs.txt': log('default/web', WEB_LOG),
  };

  test('reads the same from a folder and from standard output', async () => {
    expect(await diagnoseBundle(within('dump', files))).toMatchObject(RESULT);
    expect(await diagnoseInputs([streamed('stdin', Object.values(files).join('\n'))])).toMatchObject(RESULT);
  });

  test('proves a rule stale only if it has every namespace', async () => {
    const some = { ...within('dump', files), 'n2/iptables-save.txt': RULES };
    expect((await diagnoseBundle(some)).faults).toEqual(RESULT.faults);
    const all = { ...some, 'dump/kube-public/pods.json': json({ ...listOf('Pod', []), metadata: {}, items: null }) };
    expect((await diagnoseBundle(all)).faults).toContain('stale-forward n2');
  });
});
