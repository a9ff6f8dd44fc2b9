import { describe, expect, it } from 'vitest';
import { catalog, diagnose, socket } from '@/lib/diagnosis/node.fixture';
import { poolOf } from '@/lib/diagnosis/pool';
import { asLive, machine, reportOf, SIGHTS } from './machine.fixture';
import { DISTRIBUTIONS } from './nodes.fixture';

const cluster = ({ nodes, reservedPorts }, copies) =>
  nodes.flatMap((kind, index) =>
    Array.from({ length: copies }, (_, copy) => ({ ...machine(`node-${index}-${copy}`, kind), reservedPorts })),
  );
const faults = (views) =>
  diagnose(views).flatMap(({ severity, kind, node, title }) => (severity === 'info' ? [] : { kind, node, title }));

const healthPort = (node) => node.listeners.find(({ port }) => port === 10256);
const stop = (node, { exe }) => {
  node.processes = node.processes.filter((process) => process.exe !== exe);
  node.listeners = node.listeners.filter(({ owners }) => owners[0]?.exe !== exe);
};
const loseHealthPort = (node, proxy) => {
  node.listeners = node.listeners.filter(({ port }) => port !== 10256);
  node.log = `Jan 05 10:00:01 ${node.name} ${proxy.name}[${proxy.pid}]: listen tcp 0.0.0.0:10256: bind: address already in use`;
};

/** Each breaks a worker, and gives the kind of finding that must come of it. */
const FOUNDING_FAULTS = {
  'a split proxy'(node, proxy, sight) {
    // k3s and MicroK8s have kube-proxy inside, so there the second copy is one that was installed beside them.
    const name = /k3s|kubelite/.test(proxy.name) ? 'kube-proxy' : proxy.name;
    const cgroup = proxy.cgroup
      .replace(/[0-9a-f]{64}/, 'f'.repeat(64))
      .replace(/[\w.-]+\.service/, 'kube-proxy.service');
    const stale = { pid: 700, ppid: 1, name, exe: `/usr/bin/${name}`, cgroup };
    loseHealthPort(node, proxy);
    node.processes.push(stale);
    node.listeners.push(socket(10256, stale));
    // Without cgroups, a second ovnkube cannot be told from the cluster manager.
    return name === 'ovnkube' && sight !== 'live' ? 'bind-failure' : 'duplicate-owner';
  },
  'node-problem-detector on 10256'(node, proxy) {
    const detector = { pid: 700, ppid: 1, name: 'node-problem-de', exe: '/usr/bin/node-problem-detector' };
    stop(node, detector);
    loseHealthPort(node, proxy);
    node.log = '';
    node.processes.push(detector);
    node.listeners.push(socket('127.0.0.1:10256', detector));
    return 'port-conflict';
  },
  'a proxy that is ready but unbound'(node, proxy) {
    loseHealthPort(node, proxy);
    return 'bind-failure';
  },
  'localhost that resolves to a missing ::1'(node, _, sight) {
    const [kubelet] = node.listeners.find(({ port }) => port === 10250).owners;
    stop(node, kubelet);
    node.localhost = ['::1'];
    node.log = `Jan 05 10:00:01 ${node.name} ${kubelet.name}[77]: listen tcp [::1]:0: bind: cannot assign requested address`;
    return sight === 'live' ? 'localhost-unbindable' : /^(bind-failure|missing-component)$/;
  },
  'a proxy that never starts'(node, proxy) {
    stop(node, proxy);
    node.pods = node.pods.filter(({ containers }) => !containers.some(({ id }) => proxy.cgroup.includes(id)));
    return 'missing-component';
  },
};

describe.each(Object.entries(DISTRIBUTIONS))('%s', (_, distribution) => {
  it.each(Object.entries(SIGHTS))('is quiet, alone and in pools, as %s', (_, see) => {
    for (const node of cluster(distribution, 1)) expect(faults(see([node]))).toEqual([]);
    for (const copies of [1, 3]) expect(faults(see(cluster(distribution, copies)))).toEqual([]);
  });

  it.each(Object.entries(SIGHTS))('has a name for every listener, as %s', (_, see) => {
    const unnamed = see(cluster(distribution, 1))
      .flatMap(({ listeners }) => listeners)
      .filter((listener) => !(listener.owners.length ? listener.owners[0].component : catalog.onPort(listener)[0]));
    expect(unnamed).toEqual([]);
  });

  it('gets health checks only on ports of the component that they are meant for', () => {
    for (const node of cluster(distribution, 1)) {
      const asked = reportOf(node).probes.flatMap(
        ({ port }) => node.listeners.find((each) => each.port === port).owners,
      );
      expect(asked.filter((owner) => owner.name === 'containerd' || !catalog.identify(owner))).toEqual([]);
    }
  });

  describe.each(Object.entries(FOUNDING_FAULTS))('with %s', (_, plant) => {
    it.each(Object.entries(SIGHTS))('shows it on that node alone, as %s', (sight, see) => {
      const nodes = cluster(distribution, 3);
      const [broken] = nodes;
      const [proxy] = healthPort(broken).owners;
      expect(proxy.name).toBe(distribution.proxy);
      const kind = plant(broken, proxy, sight);
      const found = faults(see(nodes));
      expect(found.map(({ node }) => node)).toEqual(found.map(() => broken.name));
      expect(found).toContainEqual(expect.objectContaining({ kind: expect.stringMatching(kind) }));
    });
  });
});

it('keeps hybrid nodes, k0s controllers and AKS workers in pools of their own', () => {
  const pools = (name, see = asLive) => see(cluster(DISTRIBUTIONS[name], 1)).map((view) => poolOf(view));
  expect(pools('EKS')).toEqual(['worker/linux', 'hybrid/linux']);
  expect(pools('k0s')).toEqual(['worker/linux', 'controller/linux', 'control-plane/linux']);
  expect(pools('AKS', SIGHTS['pasted ss'])).toEqual(['worker/linux']);
});

it("tells F5's nginx-ingress from ingress-nginx, whose name netstat cuts to the same", () => {
  const ownerOn = (port) =>
    asLive([machine('n', { processes: `ingress.service nginx-ingress ${port}` })])[0].listeners[0].owners[0].component;
  expect([8081, 10254, 7000].map(ownerOn)).toEqual(['nginx-ingress', 'ingress-nginx', undefined]);
});

it.each(['agent 5001', 'agent lo:9000', 'controller 8080', 'init 0.0.0.0:7445', 'python3 lo:5001', 'java 8080 9400'])(
  'takes neither the name nor the port of "%s" for proof',
  (process) => {
    const [view] = asLive([machine('n', { processes: `app.service ${process}` })]);
    expect(view.listeners[0].owners[0].component).toBeUndefined();
  },
);

it.each(Object.entries(SIGHTS))('finds a NodeLocal DNS that has no port of its own beside another, as %s', (_, see) => {
  const shared = '169.254.20.10:53 udp/169.254.20.10:53 169.254.20.10:8080 9253';
  const processes = `old.service node-cache ${shared} 9353\nkube-system/node-local-dns:node-cache node-cache ${shared}`;
  expect(faults(see([machine('n', { processes })]))).toMatchObject([{ title: 'node-local-dns runs twice' }]);
});

it('misses a pod network beside another where the peers run both', () => {
  const chained = `${DISTRIBUTIONS.EKS.nodes[0].processes}\nkube-system/cilium:cilium-agent cilium-agent lo:9879`;
  const nodes = cluster({ nodes: [{ processes: chained }] }, 3);
  stop(nodes[0], { exe: '/usr/bin/aws-k8s-agent' });
  expect(faults(SIGHTS['pasted ss'](nodes))).toMatchObject([{ title: 'aws-node is missing' }]);
});

it.each([
  ['dnsmasq 0.0.0.0:53', 'node-cache 9253', /^Bind dnsmasq .* DNS fixes port 53/],
  ['bird 0.0.0.0:179', 'kube-router 20244', /BGP fixes port 179/],
])('never moves a port that a protocol fixes: %s', (holder, loser, remedy) => {
  const node = machine('node-1', { processes: `a.service ${holder}\nb.service ${loser}` });
  node.log = `Jan 05 10:00:01 node-1 ${loser.split(' ')[0]}[1010]: listen tcp 169.254.20.10:${holder.split(':')[1]}: bind: address already in use`;
  const [finding] = diagnose(asLive([node]));
  expect(finding.remedy).toMatch(remedy);
  expect(finding.remedy).not.toMatch(/(Move|Give) .* another port/);
});
