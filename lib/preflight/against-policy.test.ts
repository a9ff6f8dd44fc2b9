import { expect, it } from 'vitest';
import { catalog, inPod, kubeNode, live, pasted, pod, proc, service, socket } from '@/lib/diagnosis/node.fixture';
import { policyOf, rulesText } from '@/lib/policy/policy.fixture';
import { check } from './check';
import { readManifests } from './manifests/read-manifests';

const node = (pool, sockets = [], rest = {}) =>
  live(sockets, { name: pool, node: kubeNode({ name: pool, labels: { pool } }), ...rest });
const NODES = [node('core'), node('edge')];

const workload = (port, spec = {}) => ({
  kind: 'DaemonSet',
  metadata: { namespace: 'apps', name: 'web' },
  spec: { template: { spec: { containers: [{ name: 'web', ports: [{ containerPort: 80, ...port }] }], ...spec } } },
});
const front = (spec, port = {}) => ({
  kind: 'Service',
  metadata: { namespace: 'shop', name: 'front' },
  spec: { ports: [{ port: 80, ...port }], ...spec },
});

function run(manifest, text, views = NODES, services = []) {
  const manifests = readManifests([{ name: 'm.json', bytes: Buffer.from(JSON.stringify(manifest)) }]);
  return check({ manifests }, { views, services }, catalog, text && policyOf(text));
}
const found = (...input) => run(...input).findings.map(({ node, kind, cause }) => `${node} ${kind} ${cause}`);

const HOST_PORT = workload({ hostPort: 8080 });
const onBoth = (cause) => [`core unexpected-listener ${cause}`, `edge unexpected-listener ${cause}`];

it.each([
  ['a hostPort', HOST_PORT, 'ports: 22', onBoth('new-port')],
  ['a host-network port', workload({}, { hostNetwork: true }), 'owner: apps/other, ports: 80', onBoth('wrong-owner')],
  ['a wildcard', HOST_PORT, 'ports: 8080, exposure: private', onBoth('wider-address')],
  ['the pool without a rule', HOST_PORT, 'ports: 8080, nodes: pool=edge', ['core unexpected-listener new-port']],
  [
    'a pool with no node yet',
    workload({ hostPort: 8080 }, { nodeSelector: { pool: 'gpu' } }),
    'ports: 22',
    ['null unexpected-listener new-port'],
  ],
  [
    'a NodePort',
    front({ type: 'NodePort' }, { nodePort: 30080 }),
    'ports: 30081',
    ['null unexpected-listener new-port'],
  ],
  [
    'a NodePort yet to be picked',
    front({ type: 'LoadBalancer' }),
    'ports: 30000',
    ['null unexpected-listener new-port'],
  ],
])('fails %s, until the offered rule is added', (_, manifest, rule, expected) => {
  expect(found(manifest, undefined)).toEqual([]);
  expect(found(manifest, rulesText(rule))).toEqual(expected);
  expect(found(manifest, rulesText(rule) + run(manifest, rulesText(rule)).findings[0].policyRule)).toEqual([]);
});

it.each([
  ['loopback', workload({ hostPort: 8080, hostIP: '127.0.0.1' }), 'ports: 22'],
  ["a pod's own network", workload({}), 'ports: 22'],
  ['its own pool', workload({ hostPort: 8080 }, { nodeSelector: { pool: 'edge' } }), 'ports: 8080, nodes: pool=edge'],
  ['a ClusterIP Service', front({}), 'ports: 22'],
  ['a balancer without node ports', front({ type: 'LoadBalancer', allocateLoadBalancerNodePorts: false }), 'ports: 22'],
  ['the range of node ports', front({ type: 'NodePort' }), 'owner: kube-proxy, ports: 30000-32767'],
])('passes %s', (_, manifest, rule) => {
  expect(run(manifest, rulesText(rule))).toMatchObject({ findings: [], unchecked: [] });
});

it('takes the process, the address and the node port from what is installed', () => {
  const installed = pod('web', [80]);
  const views = [node('core', [socket('10.0.0.1:80', proc('java', 7, inPod(installed)))], { pods: [installed] })];
  expect(
    found(workload({}, { hostNetwork: true }), rulesText('owner: java, ports: 80, exposure: private'), views),
  ).toEqual([]);
  expect(found(front({ type: 'NodePort' }), rulesText('ports: 30080'), NODES, [service(30080)])).toEqual([]);
});

it('calls a node unchecked where only its unknown labels could allow the port', () => {
  expect(run(HOST_PORT, rulesText('ports: 8080, nodes: pool=edge'), [pasted([])])).toMatchObject({
    findings: [],
    unchecked: ['node'],
  });
});
