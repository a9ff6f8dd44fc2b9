import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { diagnoseCluster } from '@/lib/diagnosis/diagnose';
import { isFault } from '@/lib/model/finding';
import { BASE, catalog, healthy, inUse, PROXY, read, ssRow, ssTable } from './captures.fixture';

const faultsOf = (files) => diagnoseCluster('test', read(files).facts, { catalog }).filter(isFault);
const ps = (...rows) =>
  `$ ps -ef | grep -e kube -e calico\n${rows.map(([pid, ppid, command]) => `root ${pid} ${ppid} 0 08:00 ? 00:00:02 ${command}\n`).join('')}`;

const objects = (...items) => dump({ apiVersion: 'v1', kind: 'List', items });
const node = (name) => ({
  kind: 'Node',
  metadata: { name },
  status: { addresses: [{ type: 'InternalIP', address: '10.0.0.4' }] },
});
const service = (name, spec) => ({ kind: 'Service', metadata: { name, namespace: 'shop' }, spec });
const running = { phase: 'Running', containerStatuses: [{ name: 'main', ready: true, state: { running: {} } }] };
const crashing = {
  phase: 'Running',
  containerStatuses: [{ name: 'main', restartCount: 9, state: { waiting: { reason: 'CrashLoopBackOff' } } }],
};
const pod = (name, port, spec, status) => ({
  kind: 'Pod',
  metadata: { name, namespace: 'ops' },
  spec: { containers: [{ name: 'main', ports: [{ containerPort: port, hostPort: port }] }], ...spec },
  status,
});
const onHost = (nodeName) => ({ nodeName, hostNetwork: true });
const healthCheck = (name) => `node ${name} failed to start healthcheck "shop/front" on port 32100: ${inUse(':32100')}`;
const unschedulable = {
  type: 'PodScheduled',
  status: 'False',
  reason: 'Unschedulable',
  message: "1 node(s) didn't have free ports for the requested pod ports",
};

describe('a paste gives one finding for', () => {
  test.each([
    [
      'two kube-proxies that split the ports',
      `[me@n1 ~]$ sudo netstat -ltnp | grep kube-proxy\ntcp 0 0 127.0.0.1:10249 0.0.0.0:* LISTEN 600/kube-proxy\ntcp6 0 0 :::10256 :::* LISTEN 7001/kube-proxy\nWarning  FailedToStartNodeHealthcheck  1m (x950 over 1d)  kube-proxy, n1  ${inUse(':10256')}`,
      { kind: 'duplicate-owner', severity: 'critical' },
      ['600', '7001', '950', '10256'],
    ],
    [
      'a second kube-proxy without a socket',
      healthy() + ps([600, 590, 'kube-proxy'], [7001, 6990, 'kube-proxy'], [7100, 7050, 'less kube-proxy.log']),
      { kind: 'duplicate-owner' },
      ['600', '7001'],
    ],
    [
      'kube-proxy failing on a port that a kube-proxy holds',
      `${ssRow(PROXY[1])}\nfailed to start proxier healthz on :10256: ${inUse(':10256')}`,
      { kind: 'bind-failure', cause: 'address-in-use' },
      ['600'],
    ],
    [
      "a loopback listener on kube-proxy's port",
      `${ssTable(...BASE, PROXY[0], 'tcp 127.0.0.1:10256 node-problem-de/450')}${inUse('0.0.0.0:10256')}`,
      { kind: 'port-conflict', move: 'holder' },
      ['node-problem-detector', '450', 'kube-proxy'],
    ],
    [
      'a wildcard resolver, on both protocols',
      `${healthy('tcp 0.0.0.0:53 unbound/70', 'udp 0.0.0.0:53 unbound/70')}${inUse('169.254.25.10:53')}\n${inUse('169.254.25.10:53', 'udp')}`,
      { kind: 'port-conflict' },
      ['unbound', '169.254.25.10'],
    ],
    [
      'an outbound connection on a port',
      `ESTAB 0 0 10.0.0.4:10257 10.0.0.8:443 users:(("fluent-bit",pid=880,fd=3))\n${inUse(':10257')}`,
      { kind: 'port-conflict' },
      ['880', 'ip_local_'],
    ],
    [
      "a host package on a DaemonSet's port",
      {
        'c.yaml': objects(node('n1.eu.example'), pod('exporter-x', 9100, onHost('n1.eu.example'), crashing)),
        'term.txt': `me@n1:~$ sudo ss -tulpne\n${healthy('tcp [::]:9100 prometheus-node/300').trimEnd()} ino:77 cgroup:/system.slice/prometheus-node-exporter.service <->`,
      },
      { kind: 'port-conflict', node: 'n1.eu.example' },
      ['prometheus-node-exporter.service', 'exporter-x'],
    ],
    [
      "a pod that wants kubelet's port",
      healthy() + objects(pod('metrics-x', 10250, onHost('n1'), crashing)),
      { kind: 'port-conflict', move: 'claimant' },
      ['kubelet', 'metrics-x'],
    ],
    [
      'an address that the node lacks',
      { 'log.txt': 'déc. 11 10:00:00 n9 kubelet[50]: listen tcp [::1]:0: bind: cannot assign requested address' },
      { kind: 'bind-failure', node: 'n9', cause: 'address-unavailable' },
      ['kubelet', 'localhost', '::1'],
    ],
    [
      'a privileged port',
      `${healthy()}[ALERT] cannot bind socket (Permission denied) for [0.0.0.0:80]`,
      { kind: 'bind-failure', cause: 'permission-denied' },
      ['haproxy'],
    ],
    [
      'an event alone',
      { 'events.txt': `9s  Warning  FailedToStartServiceHealthcheck  service/front  ${healthCheck('n3')}` },
      { kind: 'bind-failure', node: 'n3', ports: [{ port: 32100 }] },
      ['shop/front'],
    ],
    [
      'a node that lacks what its peers run',
      { 'n1.txt': healthy(), 'n2.txt': ssTable(...BASE), 'n3.txt': healthy() },
      { kind: 'missing-component', node: 'n2' },
      ['kube-proxy'],
    ],
    [
      'a NodePort over a listener',
      healthy('tcp 0.0.0.0:30900 rsyncd/90') + objects(service('front', { ports: [{ nodePort: 30900 }] })),
      { kind: 'shadowed-port' },
      ['rsyncd', 'front'],
    ],
    [
      'a hostPort over a listener',
      healthy('tcp 0.0.0.0:443 caddy/90') + objects(pod('gate-x', 443, { nodeName: 'n1' }, running)),
      { kind: 'shadowed-port' },
      ['caddy', 'gate-x'],
    ],
    [
      'a pod that waits for a host port',
      objects(
        node('n1'),
        pod('old-x', 9809, onHost('n1'), running),
        pod('new-x', 9809, {}, { phase: 'Pending', conditions: [unschedulable] }),
      ),
      { kind: 'unschedulable-host-port', node: null, ports: [{ port: 9809 }] },
      ['old-x', 'new-x'],
    ],
    [
      "a kubelet beside MicroK8s's own",
      `${ssTable('tcp [::]:10250 kubelite/77')}Jun 11 10:00:00 n1 kubelet[90]: ${inUse('0.0.0.0:10250')}`,
      { kind: 'port-conflict', move: 'claimant' },
      ['microk8s (kubelite, pid 77)', 'set port in its config file'],
    ],
    [
      'k3s beside a kubelet',
      `${healthy()}Jun 11 10:00:00 n1 k3s[90]: ${inUse('0.0.0.0:10250')}`,
      { kind: 'port-conflict', move: 'claimant' },
      ['two Kubernetes installations'],
    ],
    [
      'an early kubeadm on an existing control plane',
      `${ssTable('tcp [::]:10251 kube-scheduler/71', 'tcp [::]:10252 kube-controller/72')}  Port 10251 is in use\n  Port 10252 is in use`,
      { kind: 'port-conflict', move: 'claimant' },
      ['kubeadm cannot bind ports 10251 and 10252', 'kubeadm reset'],
    ],
    [
      "a web server on ingress-nginx's port",
      `${healthy('tcp [::]:80 apache2/70')}port 80 is already in use. Please check the flag --http-port\n${objects(pod('ingress-nginx-controller-x', 80, onHost('n1'), crashing))}`,
      { kind: 'port-conflict', severity: 'critical', move: 'holder' },
      ['apache2', 'ingress-nginx-controller-x'],
    ],
    [
      'a pod that is known as a component only by its error',
      `${healthy('tcp [::]:8000 java/70')}nginx: [emerg] bind() to 0.0.0.0:8000 failed (98: Address in use)\n${objects(pod('edge-nginx-x', 8000, onHost('n1'), crashing))}`,
      { kind: 'port-conflict', component: 'nginx' },
      ['java', 'edge-nginx-x'],
    ],
  ])('%s', (_, files, expected, mentions) => {
    const faults = faultsOf(files);
    expect(faults).toMatchObject([expected]);
    for (const word of mentions) expect(JSON.stringify(faults)).toContain(word);
  });
});

describe('a paste stays quiet for', () => {
  const k3s = (name) =>
    ssTable(...['127.0.0.1:10248', '[::]:10250', '127.0.0.1:10256'].map((local) => `tcp ${local} ${name}/80`), BASE[0]);
  const cilium = ssTable(...BASE, 'tcp [::]:10256 cilium-agent/80', 'tcp 127.0.0.1:9879 cilium-agent/80');
  test.each([
    [
      'shared and paired sockets',
      healthy(
        'tcp 0.0.0.0:80 nginx/81 nginx/80',
        'tcp 0.0.0.0:80 nginx/82 nginx/80',
        'tcp [::]:22 sshd/400 systemd/1',
        'udp 0.0.0.0:4789',
        'tcp 127.0.0.1:9100 node_exporter/90',
        'tcp 10.0.0.4:9100 kube-rbac-proxy/91',
      ),
    ],
    [
      "Calico's processes and two etcds",
      healthy('tcp 127.0.0.1:9099 calico-node/71', 'tcp [::]:2380 etcd/80', 'tcp [::]:2381 etcd/81') +
        ps([71, 61, 'calico-node -felix'], [72, 62, 'calico-node -confd']),
    ],
    ['a pool that replaces kube-proxy', { 'n1.txt': cilium, 'n2.txt': cilium }],
    ['k3s', { 'n1.txt': k3s('k3s-server'), 'n2.txt': k3s('k3s-agent') }],
    ['a listing without owners', { 'n1.txt': healthy(), 'n2.txt': healthy().replace(/users:.*/g, '') }],
    [
      'a filtered listing among whole ones',
      { 'n1.txt': healthy(), 'n2.txt': `$ ss -tulpn | grep -v proxy\n${ssTable(...BASE)}` },
    ],
    ['listings from before and after a restart', healthy() + healthy().replaceAll('pid=600', 'pid=900')],
    [
      'dual-stack kube-proxy colliding with itself',
      `${healthy('tcp [::]:32100 kube-proxy/600')}9s  Warning  FailedToStartServiceHealthcheck  service/front  ${healthCheck('n1')}\n${objects(service('front', { healthCheckNodePort: 32100, ipFamilies: ['IPv4', 'IPv6'] }))}`,
    ],
    [
      'the same collision in its log',
      `${healthy('tcp [::]:32100 kube-proxy/600')}"Failed to start healthcheck" err="${inUse(':32100')}" service="shop/front"`,
    ],
    [
      "Debian's node exporter, whose name lsof cuts to Prometheus's",
      {
        'n1.txt':
          'COMMAND PID USER FD TYPE DEVICE SIZE/OFF NODE NAME\nprometheu 90 root 3u IPv6 7 0t0 TCP *:9100 (LISTEN)',
        'n2.txt': healthy('tcp [::]:9100 prometheus-node/90'),
        'n3.txt': healthy('tcp [::]:9100 prometheus-node/90'),
        'pods.yaml': objects(pod('node-exporter-x', 9100, onHost('n1'), running)),
      },
    ],
  ])('%s', (_, files) => expect(faultsOf(files)).toEqual([]));
});
