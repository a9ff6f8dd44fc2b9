import { expect, it } from 'vitest';
import { diagnose, live, pod, tcp } from '@/lib/diagnosis/node.fixture';

const unschedulable = "0/2 nodes are available: 2 node(s) didn't have free ports for the requested pod ports.";
const pending = (ports, rest) => pod('files', ports, { phase: 'Pending', containers: [], unschedulable, ...rest });
const nodes = [
  live([], { name: 'a', pods: [pod('disks', [9808])] }),
  live([], { name: 'b', pods: [pod('tapes', [{ port: 9808, hostIP: '192.0.2.2' }])] }),
];

it('names the contested port and the pods in the way, once for all replicas', () => {
  const findings = diagnose(nodes, {
    pendingPods: [pending([9808, 9900]), pending([9808, 9900], { name: 'files-x2' })],
  });
  expect(findings).toMatchObject([{ kind: 'unschedulable-host-port', node: null, ports: tcp(9808) }]);
  expect(findings[0].summary).toMatch(/files-x1 and apps\/files-x2.*disks-x1 and apps\/tapes-x1/);
});

it.each([[pending([9808], { pinnedTo: 'a' })], [pending([{ port: 9808, hostIP: '192.0.2.1' }])]])(
  'leaves out pods that the scheduler would not count',
  (stuck) => {
    expect(diagnose(nodes, { pendingPods: [stuck] })[0].summary).toContain('In the way: apps/disks-x1.');
  },
);

it('advises on replicas when a workload is in its own way', () => {
  const [{ remedy }] = diagnose(live([], { pods: [pod('files', [9808])] }), {
    pendingPods: [pending([9808], { name: 'files-x2' })],
  });
  expect(remedy).toContain('maxSurge');
});

it('ignores a pod that waits for something else', () => {
  expect(diagnose(nodes, { pendingPods: [pending([9808], { unschedulable: '2 Insufficient cpu.' })] })).toEqual([]);
});

it('reports a pod that is known only from its event', () => {
  expect(diagnose([], { pendingPods: [pending([])] })).toMatchObject([
    { title: 'files is Pending for a host port', ports: [] },
  ]);
});

it('gives each workload that waits for one port its own rivals and advice', () => {
  const waiting = (name, rest) => pod(name, [9808], { phase: 'Pending', containers: [], unschedulable, ...rest });
  const pendingPods = [
    waiting('disks', { pinnedTo: 'a' }),
    waiting('jobs', { pinnedTo: 'a' }),
    waiting('logs', { pinnedTo: 'b' }),
  ];
  expect(diagnose(nodes, { pendingPods })).toMatchObject([
    { summary: expect.stringContaining('way: apps/disks-x1.'), remedy: expect.stringContaining('maxSurge') },
    { summary: expect.stringContaining('way: apps/disks-x1.'), remedy: expect.stringContaining('Give jobs another') },
    { summary: expect.stringContaining('way: apps/tapes-x1.') },
  ]);
});
