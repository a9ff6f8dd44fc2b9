// What the screens download when 3,500 of 5,000 nodes have one fault. The benchmark measures the same in a real server.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { catalog } from '@/lib/diagnosis/node.fixture';
import { freeze } from '@/lib/fleet/incident-freeze';
import { apiOverSnapshot, fleetSnapshot, nodeName } from './api.fixture';

const { history, cluster, show, text, json, pages } = await apiOverSnapshot();
afterAll(() => history.close());

let spread;
beforeAll(() => void (spread = fleetSnapshot(5000, (index) => index % 10 < 7)), 60_000);

const bytesOf = async (...paths) => Buffer.byteLength((await Promise.all(paths.map((path) => text(path)))).join(''));

test.each(['matrix/summary', 'groups', 'ports/tcp/10256/summary'])(
  '%s is at most twice as large as with 1% of the nodes faulty',
  async (route) => {
    show({ ...spread, findings: spread.findings.slice(0, 50) });
    const few = await bytesOf(`/clusters/c/${route}`);
    show(spread);
    expect(await bytesOf(`/clusters/c/${route}`)).toBeLessThan(2 * few);
  },
);

async function storeAsReleased() {
  const about = { cluster: 'c', title: 't' };
  const withoutGroups = JSON.stringify(await freeze(cluster, about, catalog), (key, value) =>
    key === 'group' ? undefined : value,
  );
  return history.incidents.create({ ...about, clusterKey: 'c', frozen: JSON.parse(withoutGroups) });
}
const createByGroup = async () =>
  (await json('/incidents', { cluster: 'c', title: 't', groups: [spread.findings[0].group] })).id;

describe.each([
  ['made of the group', createByGroup],
  ['stored by release 0.1', storeAsReleased],
])('an incident %s', { timeout: 60_000 }, (_, create) => {
  test('opens in under 500 kB with a minute of polling, and every node can be reached', async () => {
    show(spread);
    const path = `/incidents/${await create()}`;
    const { groups, nodes } = await json(`${path}/summary`);
    expect(groups).toMatchObject([{ nodeCount: 3500 }]);
    const once = await bytesOf(`${path}/summary`, `${path}/now/matrix`, `${path}/nodes/${nodes[0]}`);
    const polled = 20 * (await bytesOf(`${path}/now/summary`)) + 6 * (await bytesOf(`${path}/members?limit=25`));
    expect(once + polled).toBeLessThan(500_000);

    const members = await pages(`${path}/members?limit=1000`, 'members');
    expect(members.map(({ node }) => node)).toEqual(spread.findings.map(({ node }) => node));
    const { rows } = (await json(`${path}/summary?unfold=all`)).matrix;
    expect(rows.flatMap((row) => row.nodes)).toHaveLength(3500);
    const { findings } = await json(`${path}/nodes/${nodeName(4996)}`);
    expect(findings).toMatchObject([{ summary: expect.stringContaining('14996') }]);
  });
});
