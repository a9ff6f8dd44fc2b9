import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { diagnosed, expectFinding, healthy, inUse, namesOf, read } from '@/lib/capture/captures.fixture';

describe('only a Node names the node', () => {
  test.each([
    [
      'a ClusterRoleBinding',
      'Name:  viewer\nLabels:  <none>\nRole:\n  Kind:  ClusterRole\n  Name:  view\nSubjects:\n  Kind  Name',
    ],
    [
      'a StorageClass',
      'Name:  fast\nIsDefaultClass:  No\nProvisioner:  disk.example\nEvents:\n  Type  Reason  Age  From  Message',
    ],
    [
      'a volume',
      'Name:  pv-1\nCapacity:  1Gi\nNode Affinity:  <none>\nEvents:\n  Warning  VolumeFailedDelete  9s  disk-controller  busy',
    ],
    [
      'a custom resource',
      'Name:  n9\nAPI Version:  cilium.io/v2\nKind:  CiliumNode\nSpec:\n  Addresses:\n    InternalIP: 10.0.0.9',
    ],
    ['a cut description', '$ kubectl describe namespace shop\nName:  shop\nEvents:'],
    [
      "another group's Node",
      dump({ apiVersion: 'config.openshift.io/v1', kind: 'Node', metadata: { name: 'cluster' } }),
    ],
  ])('and not %s', (_, text) =>
    expect(namesOf({ 'store.txt': `${text}\n$ ./meter\n${inUse(':9400')}` })).toEqual(['store']),
  );
});

describe('events without their object are about what the command names', () => {
  const PENDING =
    "Warning  FailedScheduling  3m  default-scheduler  0/2 nodes are available: 2 node(s) didn't have free ports for the requested pod ports.";
  test.each([
    'kubectl describe pod/edge-x -n web | tail',
    'k describe po edge-x --namespace=web | grep -A9 Events',
    'oc --context prod -n web describe pods edge-x | tail -n 3',
    'kubectl -n web events --for pod/edge-x',
    'kubectl get events -nweb --field-selector involvedObject.name=edge-x',
  ])('%s', (command) => expectFinding(`$ ${command}\n${PENDING}`, { kind: 'unschedulable-host-port' }, 'web/edge-x'));

  test("a table's rows take its namespace", () => {
    expectFinding(
      `$ kubectl get events -n web\n3m  Warning  FailedScheduling  pod/edge-x  1 node(s) didn't have free ports`,
      {},
      'web/edge-x',
    );
  });

  test('a Node', () => {
    const text = `$ kubectl describe node n7 | tail\nWarning  FailedToStartMetricServer  9s  kube-proxy  ${inUse(':10249')}`;
    expectFinding(text, { kind: 'bind-failure', node: 'n7' });
  });

  test('and no name is made up without one', () => {
    const { faults } = diagnosed(PENDING);
    expect(faults).toMatchObject([
      { title: 'A pod is Pending for a host port', command: expect.not.stringContaining('describe') },
    ]);
  });
});

describe("a hostPort that the runtime cannot open is the node's fault", () => {
  const crio = `rpc error: code = Unknown desc = cannot open hostport 7070 for pod k8s_edge-x_web_0a1b_0_: ${inUse(':7070', 'tcp4')}`;
  const docker = `driver failed programming external connectivity on endpoint k8s_POD_edge-x_web_0a1b_0 (4f1c): Bind for 0.0.0.0:7070 failed: port is already allocated`;
  test.each([
    `Warning  FailedCreatePodSandBox  9s  kubelet  Failed to create pod sandbox: ${crio}`,
    `web  9s  Warning  FailedCreatePodSandBox  pod/edge-x  Failed to create pod sandbox: ${docker}`,
    `Warning  FailedSync  9s (x3 over 1m)  kubelet, n1  Error syncing pod: ${docker}`,
    `Jun 11 10:00:00 n1 kubelet[500]: E0611 10:00:00.000001 500 pod_workers.go:1] "Error syncing pod" err="${crio}" pod="web/edge-x"`,
    dump({
      kind: 'Event',
      metadata: {},
      involvedObject: { kind: 'Pod', name: 'edge-x', namespace: 'web' },
      reason: 'FailedCreatePodSandBox',
      message: crio,
    }),
  ])('%s', (text) => {
    expectFinding(
      `${text}\n$ ss -tulpn\n${healthy('tcp 0.0.0.0:7070 caddy/900')}`,
      { kind: 'port-conflict', node: 'n1', severity: 'warning' },
      'caddy',
      'pod web/edge-x',
      'as its hostPort',
    );
  });

  test('on the node that the scheduler chose', () => {
    const text = `9s  Normal  Scheduled  pod/edge-x  Successfully assigned web/edge-x to n7\n9s  Warning  FailedCreatePodSandBox  pod/edge-x  ${crio}`;
    expectFinding(text, { kind: 'bind-failure', node: 'n7' });
  });
});

describe('plain tables', () => {
  const PODS = `$ kubectl get pods -A -o wide
NAMESPACE     NAME           READY   STATUS             RESTARTS      AGE   IP           NODE   NOMINATED NODE   READINESS GATES
kube-system   kube-proxy-x   1/1     Running            0             9d    10.0.0.7     n7     <none>           <none>
ops           meter-x        0/1     CrashLoopBackOff   7 (2m ago)    1h    10.0.0.7     n7     <none>           <none>
web           edge-x         0/1     Error              7             1h    10.244.1.5   n7     <none>           <none>
web           lone-x         0/1     Error              7             1h    10.0.0.8     n8     <none>           <none>
web           late-x         0/1     Pending            0             1h    <none>       <none> <none>           <none>
`;
  const logs = (pod) => `$ kubectl logs ${pod}\n${inUse(':7070')}\n`;
  const n7 = healthy('tcp 0.0.0.0:7070 caddy/900');

  test("take a host-network pod's log to its node", () => {
    expectFinding(
      { 'pods.txt': PODS + logs('-n ops meter-x'), 'n7.txt': n7 },
      { kind: 'port-conflict', node: 'n7' },
      'ops/meter-x',
      'CrashLoopBackOff',
    );
    expect(read(PODS).report.notUnderstood).toEqual([]);
  });

  test('set aside the log of a pod with an address of its own', () => {
    expect(diagnosed({ 'pods.txt': PODS + logs('edge-x'), 'n7.txt': n7 })).toMatchObject({
      faults: [],
      report: { setAside: [{ pod: 'edge-x', node: 'n7' }] },
    });
  });

  test("tell a pod's network by its node's address", () => {
    const nodes = (address) => `n8   Ready   <none>   9d   v1.34.3   ${address}   <none>   Debian GNU/Linux 12\n`;
    expect(diagnosed(PODS + nodes('10.0.0.8') + logs('lone-x')).faults).toMatchObject([{ node: 'n8' }]);
    expect(diagnosed(PODS + nodes('10.0.0.9') + logs('lone-x')).faults).toEqual([]);
  });

  test('do not replace a dump', () => {
    const spec = {
      nodeName: 'n7',
      hostNetwork: true,
      containers: [{ name: 'main', ports: [{ containerPort: 7070 }] }],
    };
    const { pods } = read(dump({ kind: 'Pod', metadata: { name: 'meter-x', namespace: 'ops' }, spec }) + PODS).facts
      .nodes[0];
    expect(pods.find(({ name }) => name === 'meter-x').ports).toMatchObject([{ port: 7070 }]);
  });

  test.each([
    '$ kubectl -n shop get svc\nNAME    TYPE       CLUSTER-IP   EXTERNAL-IP   PORT(S)   AGE\nfront   NodePort   10.96.0.9    <none>        53:30053/UDP,80:30080/TCP   9d',
    'shop   service/front   LoadBalancer   10.96.0.9   <pending>   80:30080/TCP   9d   app=front',
  ])('give NodePorts: %s', (text) =>
    expectFinding(`${text}\n${healthy('tcp 0.0.0.0:30080 caddy/900')}`, { kind: 'shadowed-port' }, 'shop/front'),
  );
});
