import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { BASE, inUse, read, ssTable, viewOf } from '@/lib/capture/captures.fixture';

const FAILED = `Failed to start proxier healthz on :10256: ${inUse(':10256')}`;
const REASON = 'FailedToStartProxierHealthcheck';

describe('events', () => {
  test.each([
    [`9s   Warning   ${REASON}   node/n1   ${FAILED}`, 1],
    [
      `default   2m9s   Warning   ${REASON}   node/n1     kube-proxy, n1   ${FAILED}   3d   77   n1.17a0c1d2e3f40516`,
      77,
    ],
    [`9s (x77 over 3d)   Warning   ${REASON}   Node/n1   ${FAILED}`, 77],
    [`9s   3d   77   n1.17a0c1d2e3f40516   Node      Warning   ${REASON}   kube-proxy, n1   ${FAILED}`, 77],
    [`default  9s   3d   77   n1   Node      Warning   ${REASON}   {kube-proxy n1}   ${FAILED}`, 77],
    [`  3d\t9s\t77\tkube-proxy, n1\t\tWarning\t${REASON}\t${FAILED}`, 77],
    [`Events:\n  Warning  ${REASON}  <unknown> (x77 over 3d)  kube-proxy  ${FAILED}`, 77],
  ])('reads %s', (row, count) => {
    expect(read(row).facts.nodes).toMatchObject([
      {
        name: 'n1',
        events: [{ message: `kube-proxy: ${inUse(':10256')}` }],
        bindErrors: [{ source: 'event', port: 10256, program: 'kube-proxy', count }],
      },
    ]);
  });

  test('counts an event once, however often it is pasted', () => {
    expect(viewOf(`9s (x7 over 1h)  Warning  ${REASON}  Node/n1  ${FAILED}\n`.repeat(2)).bindErrors).toMatchObject([
      { count: 7 },
    ]);
  });

  test("takes the scheduler's word for a pod", () => {
    const row =
      "shop  9s  Warning  FailedScheduling  pod/web-0  0/1 nodes are available: 1 node(s) didn't have free ports.";
    expect(read(row).facts).toMatchObject({ nodes: [], pendingPods: [{ namespace: 'shop', name: 'web-0' }] });
  });
});

test('reads descriptions', () => {
  const { facts, report } = read(`Name:               gpu-7
Roles:              <none>
Labels:             kubernetes.io/os=linux
                    karpenter.sh/nodepool=gpu
Annotations:        secret: hunter2
Taints:             gpu=true:NoSchedule
Unschedulable:      true
Conditions:
  Type    Status  Reason
  ----    ------  ------
  Ready   False   KubeletNotReady
Addresses:
  InternalIP:  10.0.0.7
  Hostname:    gpu-7
Events:
  Type     Reason  Age  From  Message
  ----     ------  ---- ----  -------
  Warning  ${REASON}  9s (x4 over 1m)  kube-proxy  ${FAILED}

Name:         meter-x
Namespace:    ops
Node:         gpu-7/10.0.0.7
Status:       Running
IP:           10.0.0.7
Controlled By:  DaemonSet/meter
Containers:
  meter:
    Ports:          9400/TCP, 8125/UDP
    Host Ports:     9400/TCP, 8125/UDP
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Message:      ${inUse(':9400')}
    Ready:          False
    Restart Count:  6
    Environment:
      TOKEN:  hunter2
Events:  <none>

Name:       front
Namespace:  shop
Selector:   app=front
Type:       NodePort
NodePort:   http  30080/TCP
NodePort:   dns  30053/UDP
`);
  expect(facts.nodes).toMatchObject([
    {
      node: {
        name: 'gpu-7',
        labels: { 'karpenter.sh/nodepool': 'gpu' },
        taints: [{ key: 'gpu' }],
        addresses: ['10.0.0.7'],
        ready: false,
        cordoned: true,
      },
      pods: [
        {
          name: 'meter-x',
          hostNetwork: true,
          workload: { name: 'meter' },
          ports: [{ port: 9400 }, { port: 8125 }],
          containers: [{ restarts: 6, reason: 'CrashLoopBackOff' }],
        },
      ],
      bindErrors: [
        { port: 10256, count: 4 },
        { port: 9400, pod: { name: 'meter-x' } },
      ],
    },
  ]);
  expect(facts.services[0].ports).toMatchObject([{ port: 30080 }, { protocol: 'udp', port: 30053 }]);
  expect(report.notUnderstood).toEqual([]);
  expect(JSON.stringify(facts)).not.toContain('hunter2');
});

describe('dumps', () => {
  const object = (kind, name, spec) => ({ apiVersion: 'v1', kind, metadata: { name }, spec });
  const env = [{ name: 'NOTE', value: `hunter2\n\n${inUse(':1')}\n$ ss -tulpn` }];
  const items = [
    object('Node', 'n1', {}),
    object('Pod', 'web', {
      nodeName: 'n1',
      hostNetwork: true,
      containers: [{ name: 'web', env, ports: [{ containerPort: 80 }] }],
    }),
    object('Service', 'front', { ports: [{ nodePort: 30080 }] }),
    object('SocketTable', 'n1', { listeners: [{ protocol: 'tcp', address: '::', port: 80 }] }),
  ];
  const list = { apiVersion: 'v1', items, kind: 'List' };
  const yaml = dump(list, { noArrayIndent: true });

  test.each([
    ['a YAML list', yaml],
    ['a YAML stream', items.map((item) => dump(item)).join('---\n')],
    ['YAML objects end to end', items.map((item) => dump(item)).join('')],
    ['bare items', dump(items)],
    ['a JSON list', JSON.stringify(list, null, 4)],
    ['JSON on one line', JSON.stringify(list)],
    ['a JSON stream', items.map((item) => JSON.stringify(item, null, 2)).join('\n')],
    ['a quoted mail', `Note: see below\n$ kubectl get all -o yaml\n${yaml}Thanks: a lot`.replace(/^/gm, '> ')],
    ['a fence', `Here it is:\n\`\`\`json\n${JSON.stringify(list, null, 2)}\n\`\`\`\nAny idea?`],
  ])('reads %s', (_, text) => {
    const { facts } = read(text);
    expect(facts).toMatchObject({
      nodes: [{ name: 'n1', node: {}, pods: [{ name: 'web' }], listeners: [{ port: 80 }], bindErrors: [] }],
      services: [{ name: 'front' }],
    });
    expect(JSON.stringify(facts)).not.toContain('hunter2');
  });

  test('gives the place of a broken dump, and quotes none of it', () => {
    const broken = 'apiVersion: v1\n\nkind: Pod\nmetadata:\n  name: *hunter2\n';
    expect(() => read(broken)).toThrow('n1.txt:1: nothing could be read: YAML that is broken or cut short at line 5.');
    expect(
      read(`${JSON.stringify(list, null, 2).slice(0, 200)}\n${ssTable(...BASE)}`).report.notUnderstood,
    ).toMatchObject([{ line: 12, suspect: true, reason: expect.stringContaining('JSON List that is cut short') }]);
  });

  test('reports an object without a name', () => {
    expect(read(dump([...items, object('Node', null, {})])).report.notUnderstood).toMatchObject([{ suspect: true }]);
  });

  test('refuses an alias bomb', () => {
    const levels = Array.from({ length: 30 }, (_, level) => `  a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
    expect(() => read(['kind: Pod', 'metadata:', '  a0: &a0 [x]', ...levels].join('\n'))).toThrow(/alias/);
  });

  test("gives a pod's log to its node, unless it has a network of its own", () => {
    const pods = dump([
      object('Pod', 'own', { nodeName: 'n2' }),
      object('Pod', 'host', { nodeName: 'n3', hostNetwork: true }),
    ]);
    const logs = ['own', 'host'].map((pod) => `$ kubectl logs ${pod}\n${inUse(':80')}\n`).join('');
    expect(read(pods + logs).facts.nodes).toMatchObject([{ name: 'n3', bindErrors: [{ pod: { name: 'host' } }] }]);
  });
});

describe('what a node runs', () => {
  const versions = {
    osImage: 'Ubuntu 22.04.5 LTS',
    kernelVersion: '5.15.0-1051-aws',
    containerRuntimeVersion: 'containerd://1.7.24',
  };

  test.each([
    'n1   Ready   <none>   9d   v1.34.3   10.0.0.1   <none>   Ubuntu 22.04.5 LTS   5.15.0-1051-aws   containerd://1.7.24',
    'n1   Ready   <none>   9d   v1.34.3   10.0.0.1   192.0.2.1   Ubuntu 22.04.5 LTS   5.15.0-1051-aws (amd64)   containerd://1.7.24',
  ])('is read from %s', (row) => {
    expect(viewOf(row).node).toMatchObject({ ...versions, kubeletVersion: 'v1.34.3' });
  });

  test('is read from descriptions', () => {
    const node = `Name:  n1\nRoles:  <none>\nSystem Info:\n  Boot ID:  b-1\n  Kernel Version:  5.15.0-1051-aws\n  OS Image:  Ubuntu 22.04.5 LTS
  Container Runtime Version:  containerd://1.7.24\nProviderID:  aws:///eu-west-1a/i-1\n`;
    const pod = `Name:  npd-x\nNamespace:  ops\nNode:  n1/10.0.0.1\nLabels:  controller-revision-hash=7c9d\nStatus:  Running\nIP:  10.0.0.1
Containers:\n  npd:\n    Image:  k8s.io/npd:v1\n    Image ID:  k8s.io/npd@sha256:1\n`;
    expect(viewOf({ 'node.txt': node, 'pod.txt': pod })).toMatchObject({
      node: { ...versions, bootId: 'b-1', providerId: 'aws:///eu-west-1a/i-1' },
      pods: [{ revision: '7c9d', containers: [{ image: 'k8s.io/npd:v1' }] }],
    });
  });
});
