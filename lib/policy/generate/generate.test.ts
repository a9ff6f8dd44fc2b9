import { describe, expect, it } from 'vitest';
import { machine, SIGHTS } from '@/lib/diagnosis/distributions/machine.fixture';
import { DISTRIBUTIONS } from '@/lib/diagnosis/distributions/nodes.fixture';
import {
  catalog,
  HEALTHY,
  kubeNode,
  live,
  pasted,
  pod,
  proc,
  PROXY,
  service,
  socket,
} from '@/lib/diagnosis/node.fixture';
import { once } from '@/lib/model/once';
import { policyOf, unexpected } from '@/lib/policy/policy.fixture';
import { draftPolicy } from '@/lib/views/policy';

async function draft(views, services = []) {
  const rows = views.map(({ name }) => ({ name }));
  const snapshot = { rows, services, views: async (names) => views.filter(({ name }) => names.includes(name)) };
  return (await draftPolicy(snapshot, catalog, 'pool')).policy;
}
const rulesOf = (text) =>
  text
    .split('\n')
    .filter((line) => /^ +[^ #]/.test(line))
    .join('')
    .split('  - ')
    .slice(1)
    .map((rule) => rule.replaceAll('    ', '; '));
const BASE = ['owner: kube-proxy; ports: [10256]', 'owner: kubelet; ports: [10250]'];

const pool = (name, size, more = (_index) => [], rest = {}) =>
  Array.from({ length: size }, (_, index) => {
    const node = kubeNode({ name: `${name}-${index}`, labels: { pool: name } });
    return live([...HEALTHY, ...more(index)], { name: node.name, node, ...rest });
  });

describe.each(Object.entries(DISTRIBUTIONS))('a healthy %s cluster', (_, { nodes, reservedPorts }) => {
  const machines = (copies) =>
    nodes.flatMap((kind, index) =>
      Array.from({ length: copies }, (_, copy) => ({ ...machine(`node-${index}-${copy}`, kind), reservedPorts })),
    );

  const viewsOf = once((key) => SIGHTS[key.slice(1)](machines(Number(key[0]))));

  it.each(Object.keys(SIGHTS))(
    'has no finding, live or pasted, under a policy drafted from it as %s',
    async (sight) => {
      for (const copies of [1, 3]) {
        const text = await draft(viewsOf(copies + sight));
        expect(text).not.toContain('Left out');
        for (const other of copies > 1 ? [sight] : Object.keys(SIGHTS))
          expect(unexpected(text, viewsOf(copies + other))).toEqual([]);
      }
    },
  );
});

it('scopes a rule to the pools that have the port', async () => {
  const web = () => [socket(80, proc('caddy', 7)), socket('10.0.0.1:2019', proc('caddy', 7))];
  const views = [...pool('edge', 3, web), ...pool('dmz', 3, web), ...pool('core', 3)];
  expect(rulesOf(await draft(views))).toEqual([
    ...BASE,
    'owner: caddy; ports: [80]; nodes: "pool in (dmz,edge)"',
    'owner: caddy; ports: [2019]; exposure: private; nodes: "pool in (dmz,edge)"',
  ]);
});

it('leaves out a stray, a wrong owner and a wider address, as comments that allow them once opened', async () => {
  const views = pool('core', 10, (index) => [
    socket(index === 1 ? 9000 : '10.0.0.1:9000', proc('shipper', 7)),
    socket(22, proc(index === 2 ? 'nc' : 'sshd', 8)),
    ...(index > 7 ? [socket(2345, proc('dlv', 9))] : []),
  ]);
  const text = await draft(views);
  expect(text).toContain('# On 2 of 10 nodes in core: core-8, core-9\n#  - { owner: dlv, ports: [2345] }');
  expect(unexpected(text, views).map(({ node, cause }) => `${node} ${cause}`)).toEqual([
    'core-1 wider-address',
    'core-2 wrong-owner',
    'core-8 new-port',
    'core-9 new-port',
  ]);
  expect(unexpected(text.replace(/^#(?= {2}- )/gm, ''), views)).toEqual([]);
});

it('gives the same text after restarts, growth and in any order, with random ports folded', async () => {
  const statd = (seed) => (index) => [
    socket(33000 + seed + index, proc('rpc.statd', seed)),
    socket(`udp ${44000 + seed + index}`, proc('rpc.statd', seed)),
    socket(45000, proc('backup', seed + 1)),
  ];
  const text = await draft([...pool('a', 3, statd(10)), ...pool('b', 4, statd(20))]);
  expect(rulesOf(text)).toEqual([
    'owner: backup; ports: [45000]',
    ...BASE,
    'owner: rpc.statd; ports: [ephemeral/tcp, ephemeral/udp]',
  ]);
  expect(await draft([...pool('a', 9, statd(500)), ...pool('b', 3, statd(600))].reverse())).toBe(text);
});

it('tells chosen ports from random ones where the range starts at 1024', async () => {
  const wide = { ephemeralRange: { from: 1024, to: 65535 } };
  const more = (index) => [socket(8080, proc('app', 7)), socket(2000 + 71 * index, proc('rpc.statd', 8))];
  expect(rulesOf(await draft(pool('a', 3, more, wide)))).toEqual([
    'owner: app; ports: [8080]',
    ...BASE,
    'owner: rpc.statd; ports: [ephemeral/tcp]',
  ]);
});

it('does not count a node that was not seen against its pool', async () => {
  const blind = pool('a', 9)
    .slice(3)
    .map((view) => ({ ...view, sight: 'no-agent', listeners: [] }));
  const text = await draft([...pool('a', 3), ...blind]);
  expect(rulesOf(text)).toEqual(BASE);
  expect(text).toContain('not all sockets were seen on: a-3, a-4');
});

it('allows hostPorts by workload, and node ports by Service until there are many', async () => {
  const views = pool('a', 3, undefined, { pods: [pod('web', [80], { hostNetwork: false })] });
  expect(rulesOf(await draft(views, [service(31234)]))).toEqual([
    'owner: apps/web; ports: [80]',
    ...BASE,
    'owner: shop/front; ports: [30000-32767]',
  ]);
  const many = Array.from({ length: 30 }, (_, index) => ({ ...service(31000 + index), name: `s${index}` }));
  const text = await draft(views, many);
  expect(rulesOf(text)).toContain('owner: kube-proxy; ports: [10256, 30000-32767]');
  expect(unexpected(text, views, many)).toEqual([]);
});

it("folds a proxy's node ports in a paste that has no Services", async () => {
  const text = await draft([pasted([...HEALTHY, socket(31234, PROXY)])]);
  expect(rulesOf(text)).toContain('owner: kube-proxy; ports: [10256, 30000-32767]');
});

it('keeps the names of processes and pools as text', async () => {
  const name = 'x\n- ports: [1]';
  const text = await draft(
    [...pool('a', 3, () => [socket(80, proc(name.replace(':', ''), 7))])].map((view) => ({
      ...view,
      name: name + view.name,
    })),
  );
  expect(policyOf(text).file.rules.map(({ owner }) => owner)).toEqual(['kube-proxy', 'kubelet', 'x\n- ports [1]']);
});
