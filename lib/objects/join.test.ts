import { describe, expect, it } from 'vitest';
import { Catalog } from '@/lib/catalog/catalog';
import { nodeViewSchema } from '@/lib/model/node-view';
import { joinNodeView } from './join';

const catalog = new Catalog();
const uid = '0b6f1c52-7a3e-4d19-9c44-5e2f8a71d603';
const [LIVE, OLD] = ['aa', 'bb'].map((digits) => digits.repeat(32));
const inContainer = (id, pid, name = 'kube-proxy') => ({ pid, name, cgroup: `/kubepods/pod${uid}/${id}` });
const container = { name: 'proxy', id: LIVE, running: true, ready: true, restarts: 0 };
const pod = {
  namespace: 'kube-system',
  name: 'kube-proxy-x',
  uid,
  hostNetwork: true,
  phase: 'Running',
  terminating: false,
  ports: [],
  containers: [container],
};
const join = (parts) =>
  joinNodeView({ name: 'a', sight: 'live', pods: [pod], events: [], logErrors: [], ...parts }, catalog);
const owners = (instances, pods = [pod]) => join({ spec: { listeners: [], instances }, pods }).instances;

it('joins a process with its component, and its pod or unit', () => {
  const kubelet = { pid: 2, name: 'kubelet', cgroup: '/system.slice/kubelet.service' };
  expect(owners([inContainer(LIVE, 1), kubelet])).toMatchObject([
    { component: 'kube-proxy', pod: { namespace: 'kube-system', name: 'kube-proxy-x' }, container: 'proxy' },
    { component: 'kubelet', unit: 'kubelet.service', pod: undefined },
  ]);
});

it("finds a static pod by the kubelet's UID, and a pod by its container alone", () => {
  expect(owners([inContainer(LIVE, 1)], [{ ...pod, uid: 'mirror', staticUid: uid }])[0].container).toBe('proxy');
  expect(owners([{ pid: 1, name: 'x', cgroup: `/../${LIVE}` }])[0].container).toBe('proxy');
});

describe('an orphan', () => {
  const orphans = (...given) => owners(...given).flatMap(({ pid, orphan }) => (orphan ? pid : []));
  const both = [inContainer(OLD, 1), inContainer(LIVE, 2)];

  it('is the process outside the container that its pod reports', () => {
    expect(orphans(both)).toEqual([1]);
  });

  it('is also one whose successor keeps crashing', () => {
    expect(orphans([both[0]], [{ ...pod, containers: [{ ...container, running: false }] }])).toEqual([1]);
  });

  it('is not a restarted container that the status has yet to learn of', () => {
    expect(orphans([both[0]])).toEqual([]);
  });

  it('is not a sandbox, nor claimed without the pod and all its ids', () => {
    expect(orphans([inContainer(OLD, 1, 'pause')])).toEqual([]);
    expect(orphans(both, [])).toEqual([]);
    expect(orphans(both, [{ ...pod, containers: [container, { ...container, id: undefined }] }])).toEqual([]);
  });
});

it.each([
  [undefined, []],
  [{ listeners: [] }, ['tcp', 'udp', 'sctp']],
  [{ listeners: [], instances: [], unread: [{ part: 'udp', reason: 'denied' }] }, ['tcp', 'sctp', 'processes']],
  [{ listeners: [], instances: [], omitted: { listeners: 3 } }, ['processes']],
  [{ listeners: [], instances: [], omitted: { instances: 3 } }, ['tcp', 'udp', 'sctp']],
])('knows which lists of %j are whole', (spec, whole) => {
  const { complete } = join({ spec });
  expect(Object.keys(complete).filter((list) => complete[list])).toEqual(whole);
});

it('can be joined again from a view, which forgets a pod that has gone', () => {
  const shared = [inContainer(LIVE, 1)];
  const spec = { listeners: [10249, 10256].map((port) => ({ protocol: 'tcp', address: '::', port, owners: shared })) };
  const view = join({ spec });
  expect(nodeViewSchema.parse(view)).toEqual(view);
  expect(view.listeners[0].owners).toBe(view.listeners[1].owners);
  expect(join({ spec: view, complete: view.complete, pods: [] })).toEqual(join({ spec, pods: [] }));
});

it("adds events' bind errors, except from a pod with its own network", () => {
  const message = 'listen tcp :8080: bind: address already in use';
  const about = (kind, name) => ({
    id: name,
    object: { kind, name },
    warning: true,
    reason: 'Failed',
    message,
    count: 2,
  });
  const { bindErrors } = join({ events: [about('Node', 'a'), about('Pod', pod.name), about('Pod', 'web')] });
  expect(bindErrors.map((error) => [error.port, error.pod?.name])).toEqual([
    [8080, undefined],
    [8080, pod.name],
  ]);
});

it('carries every fact of the table, and names the components of bound sockets and suspects', () => {
  const process = { pid: 9, name: 'kubelet' };
  const facts = { forwarding: { rules: [], partial: true }, tunnels: [{ name: 'vx0', kind: 'vxlan', port: 8472 }] };
  const bound = [{ protocol: 'tcp', address: '::', port: 10256, owners: [process] }];
  const spec = { listeners: [], bound, boundSuspects: [process], ...facts };
  const view = joinNodeView({ name: 'a', sight: 'live', spec, pods: [], events: [], logErrors: [] }, new Catalog());
  expect(view).toMatchObject({
    ...facts,
    bound: [{ owners: [{ component: 'kubelet' }] }],
    boundSuspects: [{ component: 'kubelet' }],
  });
});
