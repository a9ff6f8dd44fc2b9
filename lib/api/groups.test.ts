import fc from 'fast-check';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { groupResponseSchema } from '@/lib/model/api';
import { frozenNodeSchema, memberPageSchema, nowSummarySchema, thenSummarySchema } from '@/lib/model/incident-summary';
import { digest } from '@/lib/views/digest';
import { apiOverSnapshot, fleetSnapshot, nodeName } from './api.fixture';

const { history, show, text, json, pages } = await apiOverSnapshot();
afterAll(() => history.close());

const snapshot = fleetSnapshot(30, (index) => index < 20);
const [{ group, title }] = snapshot.findings;
const showFindings = (findings) => show({ ...snapshot, findings });
const changed = (change) => showFindings(snapshot.findings.map((it, index) => ({ ...it, ...change(index) })));
beforeEach(() => void show(snapshot));

test('a group is listed once, counting the findings that the filters choose', async () => {
  changed((index) => ({ state: index < 5 ? 'silenced' : 'open' }));
  const listed = async (query) => (await json(`/clusters/c/groups?${query}`)).groups;
  expect(await listed('')).toMatchObject([
    { id: group, kind: 'duplicate-owner', severity: 'critical', title: 'kube-proxy runs twice', nodeCount: 15 },
  ]);
  expect(await listed('state=all')).toMatchObject([{ nodeCount: 20, states: { open: 15, silenced: 5 } }]);
  expect(await listed(`node=${nodeName(7)}`)).toMatchObject([{ firstNodes: [nodeName(7)] }]);
  expect(await listed('kind=port-conflict')).toEqual([]);

  const one = await json(`/clusters/c/groups/${group}`);
  expect(groupResponseSchema.parse(one)).toEqual(one);
  expect(one).toMatchObject({ id: group, nodeCount: 20, example: { state: 'open' } });
  await expect(json('/clusters/c/groups/absent')).rejects.toThrow(/^404 .*"absent"/);
});

test('groups and matrix rows fold by id, whatever the titles say', async () => {
  const shape = async () => {
    const { groups, rows } = await json('/clusters/c/matrix');
    return [groups, rows.filter(({ severity }) => severity)].map((all) => new Set(all.map(({ key }) => key)).size);
  };
  changed((index) => ({ title: `Title ${index}` }));
  expect(await shape()).toEqual([1, 4]);
  changed((index) => ({ group: index < 10 ? 'one' : 'other' }));
  expect(await shape()).toEqual([2, 8]);
});

test('the key in a link made by release 0.1 still names its group', async () => {
  const key = digest(`duplicate-owner critical open ${title}`);
  expect((await json('/clusters/c/matrix/summary')).groups).toMatchObject([{ key }]);
});

test('pages give every lasting member once, while others come, go and change state', async () => {
  const states = fc.array(fc.constantFrom('open', 'pending', 'silenced', 'gone'), { minLength: 20, maxLength: 20 });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 7 }), fc.infiniteStream(states), async (limit, turns) => {
    const lasting = new Set(snapshot.findings.map(({ id }) => id));
    function turn() {
      const now = turns.next().value;
      // Even ones stay, so that some always do.
      const stateOf = (index) => (now[index] === 'gone' && index % 2 === 0 ? 'open' : now[index]);
      const findings = snapshot.findings.map((finding, index) => ({ ...finding, state: stateOf(index) }));
      for (const { id, state } of findings) if (state === 'gone') lasting.delete(id);
      showFindings(findings.filter(({ state }) => state !== 'gone'));
    }
    turn();
    const path = `/clusters/c/findings?group=${group}&state=all&limit=${limit}`;
    const ids = (await pages(path, 'findings', turn)).map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
    expect(ids).toEqual(expect.arrayContaining([...lasting]));
  });
  await fc.assert(property, { seed: 13, numRuns: 25 });
});

test('pages add up to the whole list, and a bad limit or cursor is refused', async () => {
  changed((index) => ({ severity: index % 3 ? 'critical' : 'warning' }));
  const { findings, next } = await json('/clusters/c/findings');
  expect([findings.length, next]).toEqual([20, undefined]);
  expect(await pages('/clusters/c/findings?limit=5', 'findings')).toEqual(findings);
  await expect(json('/clusters/c/findings?limit=0')).rejects.toThrow(/^400 limit/);
  await expect(json('/clusters/c/findings?cursor=e30')).rejects.toThrow(/^400 cursor: .*earlier page/);
});

test('an incident is made of a group, everywhere or on some nodes', async () => {
  changed((index) => ({ group: index < 15 ? 'one' : 'other' }));
  const frozen = async (scope) =>
    json(`/incidents/${(await json('/incidents', { cluster: 'c', title: 't', ...scope })).id}/summary`);
  expect((await frozen({ groups: ['other'] })).groups).toMatchObject([{ id: 'other', nodeCount: 5 }]);
  expect(await frozen({ groups: ['one'], nodes: [nodeName(0), nodeName(19)] })).toMatchObject({ findingCount: 1 });
  await expect(frozen({ groups: ['absent'] })).rejects.toThrow('have cleared');
});

test("an incident's parts count outcomes by group, and its export gives a group once", async () => {
  const path = `/incidents/${(await json('/incidents', { cluster: 'c', title: 't' })).id}`;
  const { matrixVersion } = await json(`${path}/now/summary`);
  show(snapshot);
  expect(await json(`${path}/now/summary`)).toMatchObject({ matrixVersion });
  const later = fleetSnapshot(18, (index) => index < 3);
  show({ ...later, findings: [...later.findings, { ...later.findings[0], id: 'new', group: 'new' }] });
  expect(await json(`${path}/now/summary`)).toMatchObject({
    outcomes: { [group]: { open: 3, cleared: 15, 'node-gone': 2 } },
    groups: [{ id: 'new' }],
    matrixVersion: expect.not.stringMatching(matrixVersion),
  });
  const { members } = await json(`${path}/members?outcome=node-gone`);
  expect(members.map(({ node }) => node)).toEqual([nodeName(18), nodeName(19)]);
  await expect(json(`${path}/nodes/absent`)).rejects.toThrow(/^404/);

  const schemas = {
    summary: thenSummarySchema,
    'now/summary': nowSummarySchema,
    members: memberPageSchema,
    [`nodes/${nodeName(0)}`]: frozenNodeSchema,
  };
  for (const [part, schema] of Object.entries(schemas)) {
    const body = await json(`${path}/${part}`);
    expect(schema.parse(body)).toEqual(body);
  }

  const [, findings] = /## Findings(.*)## Nodes/s.exec(await text(`${path}/export`));
  expect(findings.match(/^### .*/gm)).toEqual(['### kube-proxy runs twice on 20 nodes']);
  for (const { node } of snapshot.findings) expect(findings).toContain(node);
});
