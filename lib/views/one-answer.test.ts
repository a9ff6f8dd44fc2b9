// The Port screen, its export, the matrix and search, against each other for every way in which a port is used.
import { describe, expect, test } from 'vitest';
import { rule } from '@/lib/diagnosis/forwarding.fixture';
import { catalog, HEALTHY, kubeNode, live, pod, proc, service, socket } from '@/lib/diagnosis/node.fixture';
import { cellAt } from '@/lib/model/matrix-cell';
import { portKey } from '@/lib/model/port';
import { inventory, withFreeNodes } from './inventory';
import { portReport } from './port-report';
import { searchCluster } from './search';
import { select } from './selection';
import { matrixOf, snapshotOf } from './snapshot.fixture';

const APP = proc('app', 90);
const held = (port) => ({ ...socket(port.port, APP), ...port });
const natRule = (port) => ({ forwarding: { rules: [rule('10.0.0.9', 0, { madeBy: 'other', ...port })] } });

/** Each gives what node `user` has, or the cluster's Service. */
const WAYS = {
  'a listener': (port) => ({ listeners: [...HEALTHY, held(port)] }),
  "the kernel's socket": (port) => ({ listeners: [...HEALTHY, { ...held(port), owners: [], kernel: true }] }),
  'a bound socket': (port) => ({ bound: [held(port)] }),
  'a connected socket': (port) => ({ outbound: [{ ...held(port), state: 'established', remote: '192.0.2.9:53' }] }),
  'a declared port': (port) => ({ pods: [pod('relay', [port])] }),
  'a hostPort': (port) => ({ pods: [pod('web', [port], { hostNetwork: false })] }),
  'a rule': natRule,
  'a rule for a range': (port) => natRule({ ...port, port: port.port - 5, lastPort: port.port + 5 }),
  'an external IP': (port) => ({ service: service(0, { ...port, via: 'external-ip', address: '192.0.2.77' }) }),
  'a NodePort': (port) => ({ service: service(0, port), everywhere: true }),
  'a health-check node port': (port) => ({ service: service(0, { ...port, via: 'health-check' }), everywhere: true }),
};
const PORTS = ['tcp', 'udp', 'sctp'].flatMap((protocol) => [8443, 41999].map((port) => ({ protocol, port })));

function fleetWith({ service, ...user }, { protocol }) {
  const views = [
    live(HEALTHY, { name: 'user', node: kubeNode({ addresses: ['192.0.2.77'] }), ...user }),
    live(HEALTHY, { name: 'other', node: kubeNode() }),
    live(HEALTHY, { name: 'unlisted', unread: [{ part: protocol, reason: 'denied' }] }),
    live(HEALTHY, { name: 'elsewhere', unread: [{ part: protocol === 'udp' ? 'tcp' : 'udp', reason: 'denied' }] }),
    live(HEALTHY, { name: 'silent', sight: 'stale', heardAt: '2026-03-02T08:00:00.000Z' }),
    live([], { name: 'bare', sight: 'no-agent', spec: undefined }),
  ];
  return snapshotOf(views, service ? [service] : []);
}

const answers = (nodes, answer) => Object.fromEntries(nodes.map((node) => [node, answer]));

async function onPortScreen(snapshot, port) {
  const { holders, free, unknown } = await portReport(snapshot, port, {}, catalog);
  const used = holders.flatMap(({ nodes }) => nodes);
  return { ...answers(used, 'used'), ...answers(free, 'free'), ...answers(unknown, 'unknown') };
}

async function inExport(snapshot, port) {
  const filter = { port: portKey(port) };
  const selection = withFreeNodes(await select(snapshot, filter), filter);
  const rows = inventory(selection, await snapshot.views(), catalog, 'free,unknown');
  expect(rows.map(portKey)).toEqual(snapshot.rows.map(() => portKey(port)));
  return Object.fromEntries(
    rows.map(({ node, state }) => [node, ['free', 'unknown'].includes(state) ? state : 'used']),
  );
}

/** A node that the filter leaves out is said to have the port free. */
async function inMatrix(snapshot, port, filter) {
  const { rows, columns } = await matrixOf(snapshot, filter);
  const column = columns.find((each) => portKey(each) === portKey(port));
  const said = rows.map((row) => {
    const cell = cellAt(row, column);
    return answers(row.nodes, !cell ? 'free' : cell.state === 'no-data' ? 'unknown' : 'used');
  });
  return Object.assign(
    answers(
      snapshot.rows.map(({ name }) => name),
      'free',
    ),
    ...said,
  );
}

describe.each(Object.keys(WAYS))('%s', (way) => {
  test.each(PORTS)('on $protocol/$port', async (port) => {
    const { everywhere, ...use } = WAYS[way](port);
    const snapshot = fleetWith(use, port);
    const unseen = ['unlisted', 'silent', 'bare'];
    const expected = everywhere
      ? answers(['user', 'other', 'elsewhere', ...unseen], 'used')
      : { user: 'used', ...answers(['other', 'elsewhere'], 'free'), ...answers(unseen, 'unknown') };

    expect(await onPortScreen(snapshot, port)).toEqual(expected);
    expect(await inExport(snapshot, port)).toEqual(expected);
    expect(await inMatrix(snapshot, port, { port: portKey(port) })).toEqual(expected);
    const [{ detail }] = await searchCluster('c', snapshot, portKey(port));
    expect(detail).toContain(`on ${everywhere ? '6 nodes' : '1 node'} · no fresh data from 3 nodes`);

    const released = { ...snapshot, rows: snapshot.rows.map(({ addresses, ...row }) => row) };
    expect(await onPortScreen(released, port)).toEqual(expected);
  });

  test.each([{}, { owner: 'relay' }])("is not free in another node's column, with the filter %j", async (filter) => {
    const port = { protocol: 'tcp', port: 41999 };
    const { service, everywhere, ...use } = WAYS[way](port);
    const user = live(HEALTHY, { name: 'user', node: kubeNode({ addresses: ['192.0.2.77'] }), ...use });
    user.pods.push(pod('relay', [7000]));
    const snapshot = snapshotOf(
      [user, live(HEALTHY, { name: 'other', pods: [pod('relay', [port])] })],
      service ? [service] : [],
    );
    expect(await inMatrix(snapshot, port, filter)).toEqual({ user: 'used', other: 'used' });
  });
});

test("a Service's name finds the nodes that have its external IP", async () => {
  const port = { protocol: 'tcp', port: 8443 };
  const { rows } = await matrixOf(fleetWith(WAYS['an external IP'](port), port), {
    owner: 'shop/front',
    state: 'forwarded',
  });
  expect(rows).toMatchObject([{ nodes: ['user'], cells: [{ ...port, owners: ['shop/front'] }] }]);
});

test('an export of many ports names each node that cannot be seen, once', async () => {
  const snapshot = fleetWith({}, { protocol: 'tcp' });
  const rows = inventory(await select(snapshot, { port: '1-1000' }), await snapshot.views(), catalog, 'unknown');
  expect(rows.map(({ node, state, port }) => [node, state, port])).toEqual(
    ['bare', 'elsewhere', 'silent', 'unlisted'].map((node) => [node, 'unknown', undefined]),
  );
});
