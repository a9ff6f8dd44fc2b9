// Manifests in the shape that these projects' charts render, cut down to what decides their ports.
import { describe, expect, test } from 'vitest';
import { Catalog } from '@/lib/catalog/catalog';
import { parseCatalog } from '@/lib/catalog/catalog-file-parser';
import { catalog, HEALTHY, inPod, inUnit, kubeNode, live, pod, proc, socket } from '@/lib/diagnosis/node.fixture';
import { portKey } from '@/lib/model/port';
import { checkRequestSchema } from '@/lib/model/preflight';
import { check } from './check';
import { readManifests } from './manifests/read-manifests';

const SQUATTER = proc('backupd', 90, inUnit('backupd.service'));
const RESOLVED = proc('systemd-resolve', 80, inUnit('systemd-resolved.service'));
const STUB = [socket('127.0.0.53:53', RESOLVED), socket('udp 127.0.0.53:53', RESOLVED)];

const daemonSet = (name, container, { annotations, ...spec } = {}) => ({
  kind: 'DaemonSet',
  metadata: { name, namespace: 'apps' },
  spec: {
    template: { metadata: { annotations }, spec: { hostNetwork: true, containers: [container].flat(), ...spec } },
  },
});
const configMap = (name, data) => ({ kind: 'ConfigMap', metadata: { name, namespace: 'apps' }, data });
const mounting = (name, container, data) => [
  daemonSet(
    name,
    { ...container, volumeMounts: [{ name: 'config' }] },
    { volumes: [{ name: 'config', configMap: { name } }] },
  ),
  configMap(name, data),
];
const env = (variables) =>
  Object.entries(variables).map(([name, value]) => (value.valueFrom ? { name, ...value } : { name, value }));
const DNS_PORTS = [{ containerPort: 53 }, { containerPort: 53, protocol: 'UDP' }];

const read = (objects, known) =>
  readManifests([{ name: 'all.json', bytes: Buffer.from(JSON.stringify([objects].flat())) }], undefined, known);
function run(objects, sockets = [], pods = [], tunnels = undefined) {
  const request = checkRequestSchema.parse(JSON.parse(JSON.stringify({ manifests: read(objects) })));
  return check(
    request,
    { views: [live([...HEALTHY, ...sockets], { node: kubeNode(), pods, tunnels })], services: [] },
    catalog,
  );
}
const hit = (objects, ...at) =>
  run(
    objects,
    at.map((each) => socket(each, SQUATTER)),
  ).findings.flatMap(({ ports }) => ports.map(portKey));

const cilium = (data = {}) => [
  daemonSet('cilium', { image: 'mirror.example/cni:v1', command: ['cilium-agent'], ports: [{ containerPort: 9879 }] }),
  configMap('cilium-config', { 'routing-mode': 'tunnel', 'hubble-listen-address': ':4244', ...data }),
];
const ingress = (...args) =>
  daemonSet('ingress', { image: 'registry.example:5000/ingress-nginx/controller:v1@sha256:ab', args });
const datadog = (variables = {}, command = ['agent', 'run']) =>
  daemonSet('datadog', { image: 'gcr.io/datadoghq/agent:7', command, env: env(variables) });
const nodeLocal = (localIP, Corefile = '.:53 {\n  cache 30\n}\n') =>
  mounting('dns', { image: 'dns/k8s-dns-node-cache:1', args: ['-localip', localIP], ports: DNS_PORTS }, { Corefile });
const NODE_IP = { valueFrom: { fieldRef: { fieldPath: 'status.hostIP' } } };
const exporter = (HOST_IP) =>
  daemonSet('exporter', {
    image: 'prom/node-exporter',
    args: ['--web.listen-address=[$(HOST_IP)]:9101'],
    env: env({ HOST_IP }),
  });

test.each([
  ['Cilium', cilium(), ['udp 8472', 4244, 4240, 'udp 6081', 9962], ['tcp/4240', 'tcp/4244', 'udp/8472']],
  ['Cilium with native routing', cilium({ 'routing-mode': 'native' }), ['udp 8472'], []],
  ['Cilium with Geneve', cilium({ 'tunnel-protocol': 'geneve' }), ['udp 8472', 'udp 6081'], ['udp/6081']],
  ['Cilium on another tunnel port', cilium({ 'tunnel-port': '8473' }), ['udp 8472', 'udp 8473'], ['udp/8473']],
  ["Cilium's health port, which is on loopback", cilium(), ['192.0.2.10:9879'], []],
  [
    "Cilium's image running a shell",
    daemonSet('pre', { image: 'cilium/cilium', command: ['sh', '-c', 'sleep 1h'] }),
    [4240],
    [],
  ],
  ['ingress-nginx', ingress('/nginx-ingress-controller'), ['127.0.0.1:10245', 8181, 442], ['tcp/8181', 'tcp/10245']],
  ['ingress-nginx without profiling', ingress('--profiling=false'), ['127.0.0.1:10245'], []],
  [
    'ingress-nginx with moved ports',
    ingress('--profiler-port', '11245', '--http-port=8000'),
    [80, 8000, 10245, 11245],
    ['tcp/8000', 'tcp/11245'],
  ],
  [
    "F5's controller",
    daemonSet('f5', { image: 'nginx/nginx-ingress:5', args: ['-nginx-status=true'] }),
    [10254, 8080],
    ['tcp/8080'],
  ],
  ['Datadog', datadog(), ['127.0.0.1:5001', 'udp 192.0.2.10:8125'], ['tcp/5001']],
  ['Datadog with a moved port', datadog({ DD_CMD_PORT: '6001' }), ['127.0.0.1:5001', 6001], ['tcp/6001']],
  ["Datadog's image running another program", datadog({}, ['system-probe']), [5001], []],
  ['another program called agent', daemonSet('x', { image: 'acme/agent', command: ['agent'] }), [5001], []],
  ['a command that only names a component', daemonSet('x', { command: ['systemctl', 'restart', 'kubelet'] }), [], []],
  ['an exporter on the node address', exporter(NODE_IP), ['192.0.2.10:9101', 9100], ['tcp/9101']],
  ['an exporter on the node address, beside loopback', exporter(NODE_IP), ['127.0.0.1:9101'], []],
  [
    'a program in a shell script',
    daemonSet('npd', {
      command: ['/bin/sh', '-c'],
      args: ['sleep 1 && exec /node-problem-detector \\\n --port=10256 --prometheus-port=0'],
    }),
    [20256, 20257],
    ['tcp/10256'],
  ],
  [
    'kube-proxy with a config file',
    mounting(
      'proxy',
      { command: ['kube-proxy'] },
      { 'config.conf': 'healthzBindAddress: 0.0.0.0:11256\nmetricsBindAddress: ""\n' },
    ),
    [11256],
    ['tcp/10249', 'tcp/11256'],
  ],
  [
    'a known program in its own network',
    daemonSet('x', { image: 'prom/node-exporter' }, { hostNetwork: false }),
    [9100],
    [],
  ],
])('%s collides only where it binds', (_, objects, planted, expected) =>
  expect(hit(objects, ...planted)).toEqual(expected),
);

test('a finding names the program and the setting that moves its port', () => {
  const [{ summary, remedy }] = run(datadog(), [socket('127.0.0.1:5001', SQUATTER)]).findings;
  expect(summary).toContain('runs datadog-agent, which binds tcp 127.0.0.1:5001 without declaring it');
  expect(remedy).toContain('(DD_CMD_PORT)');
});

test('an upgrade does not collide with the tunnel and the undeclared ports of its running version', () => {
  const running = pod('cilium', [9879]);
  const sockets = [
    { ...socket('udp 0.0.0.0:8472'), kernel: true },
    socket(4240, proc('cilium-agent', 7, inPod(running))),
  ];
  expect(run(cilium(), sockets, [running]).findings).toEqual([]);
  const beside = (name) => run(cilium(), sockets, [running], [{ name, kind: 'vxlan', port: 8472 }]).findings;
  expect([beside('cilium_vxlan').length, beside('flannel.1').length]).toEqual([0, 1]);
  expect(run(cilium(), sockets.slice(0, 1)).findings).toMatchObject([{ holder: expect.stringContaining('kernel') }]);
});

describe('NodeLocal DNS', () => {
  test.each(['169.254.20.10,10.96.0.10', '__PILLAR__LOCAL__DNS__'])('on %s leaves systemd-resolved alone', (address) =>
    expect(run(nodeLocal(address), STUB).findings).toEqual([]),
  );

  test.each([
    ['a wildcard resolver', nodeLocal('169.254.20.10'), [socket('udp 0.0.0.0:53', proc('dnsmasq', 5))]],
    ['a Corefile that binds every address', nodeLocal('169.254.20.10', '.:53 {\n  bind 0.0.0.0\n}\n'), STUB],
  ])('collides given %s, and is not told to leave port 53', (_, objects, sockets) => {
    const [{ remedy, suggestions }] = run(objects, sockets).findings;
    expect(suggestions).toEqual([]);
    expect(remedy).toMatch(/^DNS fixes port 53.*different addresses/);
  });

  test('stays Pending beside a pod that declares 53, whatever the two bind', () => {
    const [{ summary }] = run(nodeLocal('169.254.20.10'), [], [pod('resolver', [53])]).findings;
    expect(summary).toContain('Pending');
  });
});

describe('an unknown host-network program', () => {
  const unknown = (annotations, ports = DNS_PORTS) => daemonSet('own', { image: 'acme/dns', ports }, { annotations });

  test('is said to be checked by its declared ports only, even if it has none', () => {
    expect(run([unknown({}, []), ...cilium()]).declaredOnly).toEqual(['DaemonSet apps/own']);
  });

  test.each(['169.254.9.9', '169.254.9.9:53', '169.254.9.9:53/tcp, [fd00::9]:53/UDP'])(
    'may state that it binds %s',
    (binds) => {
      expect(run(unknown({}), STUB).findings).toHaveLength(1);
      expect(run(unknown({ 'portlight.dev/binds': binds }), STUB).findings).toEqual([]);
    },
  );

  test('may state ports that it does not declare', () => {
    expect(hit(unknown({ 'portlight.dev/binds': '7000/udp 127.0.0.1:7001' }), 'udp 7000', 7000, 7001)).toEqual([
      'udp/7000',
      'tcp/7001',
    ]);
  });

  test('may accept a collision, and is still checked for others', () => {
    expect(run(unknown({ 'portlight.dev/accept': '53/udp' }), STUB)).toMatchObject({
      findings: [{ ports: [{ protocol: 'tcp', port: 53 }] }],
      accepted: [{ manifest: 'DaemonSet apps/own', ports: [{ protocol: 'udp', port: 53 }], nodes: 1 }],
    });
    expect(run(unknown({ 'portlight.dev/accept': 53 }), STUB).findings).toEqual([]);
  });

  test.each(['binds', 'accept'])('is refused with an unreadable %s', (key) =>
    expect(() => read(unknown({ [`portlight.dev/${key}`]: 'dns' }))).toThrow(
      `(DaemonSet own): portlight.dev/${key}: "dns" is not a`,
    ),
  );

  test('becomes known through a catalog file', () => {
    const file = 'components:\n- {name: relay, images: acme/relay, ports: [{port: 9000, setting: --listen}]}';
    const [{ claims, declaredOnly }] = read(
      daemonSet('r', { image: 'acme/relay:1', args: ['--listen=localhost:9001'] }),
      new Catalog(parseCatalog('c.yaml', Buffer.from(file))),
    );
    expect({ claims, declaredOnly }).toMatchObject({
      claims: [{ port: 9001, boundTo: '127.0.0.1' }],
      declaredOnly: undefined,
    });
  });
});

test('a port from a Secret is not guessed, and no other value reaches the server', () => {
  const secret = { valueFrom: { secretKeyRef: { name: 'ports', key: 'cmd' } } };
  const objects = [
    datadog({ DD_CMD_PORT: secret, DD_API_KEY: 'hunter2' }),
    ingress('--healthz-host=hunter2', '--token=hunter2'),
  ];
  expect(JSON.stringify(read(objects))).not.toContain('hunter2');
  expect(run(objects, [socket(5001, SQUATTER)])).toMatchObject({
    findings: [],
    declaredOnly: ['DaemonSet apps/datadog'],
  });
});
