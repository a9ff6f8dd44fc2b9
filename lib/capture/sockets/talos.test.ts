import { expect, test } from 'vitest';
import { brief, diagnosed, read } from '@/lib/capture/captures.fixture';

const HEADER = 'NODE       Proto   Recv-Q   Send-Q   Local Address   Foreign Address   State    PID/Program name';
const row = (node, local, owner, more = '') =>
  `${node}   tcp6    0        0        ${local}       :::*              LISTEN   ${owner}${more}`;
const usual = (node) => [row(node, ':::50000', '2100/apid'), row(node, ':::10250', '2400/kubelet')];
const TABLE = [
  HEADER,
  ...usual('10.5.0.2'),
  row('10.5.0.2', ':::10256', '2900/kube-proxy'),
  '10.5.0.2   udp     0        0        0.0.0.0:8472    0.0.0.0:*                  -',
  ...usual('10.5.0.3'),
  '',
].join('\n');

test.each([
  '',
  '$ talosctl -n 10.5.0.2,10.5.0.3 netstat -lp\n',
  '$ talosctl ss --listening --programs --nodes 10.5.0.2,10.5.0.3\n',
])('reads the nodes of one talosctl netstat, after %j', (prompt) => {
  const { nodes, faults, report } = diagnosed(prompt + TABLE);
  expect(brief(nodes[0].listeners)).toEqual([
    'udp 0.0.0.0:8472',
    'tcp [::]:10250 kubelet/2400',
    'tcp [::]:10256 kube-proxy/2900',
    'tcp [::]:50000 apid/2100',
  ]);
  expect(faults).toMatchObject([{ kind: 'missing-component', node: '10.5.0.3' }]);
  expect(report.notUnderstood).toEqual([]);
});

test.each(['netstat -lp | grep -v proxy', 'netstat -lp6', 'netstat -lp shop/web-0'])(
  'talosctl %s proves nothing absent',
  (command) => {
    expect(diagnosed(`$ talosctl ${command}\n${TABLE}`).faults).toEqual([]);
  },
);

test("leaves out sockets in a pod's network, and finds a Node by its address", () => {
  const node = JSON.stringify({
    kind: 'Node',
    metadata: { name: 'cp-1' },
    status: { addresses: [{ type: 'InternalIP', address: '10.5.0.2' }] },
  });
  const rows = [
    row('10.5.0.2', ':::10250', '0   7311   2400/kubelet', '   -'),
    row('10.5.0.2', ':::53', '0   7312   3100/coredns', '   kube-system/coredns-x'),
  ];
  const [view] = read([node, '$ talosctl netstat -lpkx', `${HEADER}   Pod`, ...rows].join('\n')).facts.nodes;
  expect([view.name, view.complete.tcp, brief(view.listeners)]).toEqual([
    'cp-1',
    true,
    ['tcp [::]:10250 kubelet/2400'],
  ]);
});
