import { expect, test } from 'vitest';
import { waitFor } from '@/e2e/lab/wait';
import { eachStore } from '@/e2e/postgres/stores';
import { packImport, unpackImport } from '@/lib/history/stores/imports';
import { MAX_NOTES } from '@/lib/history/stores/incidents';
import { KEY, LiveCluster } from '@/lib/history/live-cluster.fixture';
import {
  AWKWARD_TEXT,
  finding,
  frozen,
  importContent,
  newIncident,
  nodeRecord,
  second,
  span,
  time,
} from '@/lib/history/records.fixture';

eachStore((newStore) => {
  test('actions are stored once each, and listed newest first in pages', async () => {
    const history = await (await newStore()).open();
    const object = { type: 'incident', id: 'i', title: AWKWARD_TEXT };
    for (const id of ['a', 'b', 'c', 'c', 'd'])
      await history.actions.record({ id, verb: 'deleted', cluster: id === 'b' ? 'other' : AWKWARD_TEXT, object });
    const ids = async (options) => (await history.actions.list({ limit: 9, ...options })).map(({ id }) => id).join('');
    const [newest] = await history.actions.list({ limit: 1 });
    expect(newest).toMatchObject({ id: 'd', object });
    expect(await ids({ after: newest })).toBe('cba');
    expect(await ids({ cluster: AWKWARD_TEXT, limit: 2, where: ({ id }) => id !== 'c' })).toBe('da');
  });

  test('an incident is kept, renamed, annotated and deleted, by writer and standby alike', async () => {
    const store = await newStore();
    const [one, other] = [await store.open(), await store.open()];
    const id = await other.incidents.create({ ...newIncident('first'), author: AWKWARD_TEXT, note: AWKWARD_TEXT });
    expect(id).toMatch(/^[0-9a-f]{32}$/);
    expect(await one.incidents.rename(id, AWKWARD_TEXT)).toBe(true);
    await Promise.all([one, other, one].map((history) => history.incidents.addNote(id, { text: 'more' })));

    expect(await one.incidents.get(id)).toMatchObject({
      ...frozen(),
      ...{ id, title: AWKWARD_TEXT, author: AWKWARD_TEXT, cluster: 'prod', clusterKey: 'key' },
      ...{ createdAt: time(0), findingCount: 1, nodeCount: 2 },
      notes: [{ text: AWKWARD_TEXT, author: AWKWARD_TEXT }, { text: 'more' }, { text: 'more' }, { text: 'more' }],
    });
    const { title, notes } = await one.incidents.get(id);
    expect(await other.incidents.titleAndNotes(id)).toEqual({ title, notes });
    await store.query(`update incidents set note_count = ${MAX_NOTES}`);
    await expect(one.incidents.addNote(id, { text: 'too many' })).rejects.toMatchObject({ name: 'InputError' });

    expect(await one.incidents.delete(id)).toBe(true);
    expect([await store.count('notes'), await store.count('incident_contents')]).toEqual([0, 0]);
    for (const gone of [id, AWKWARD_TEXT]) {
      const { incidents } = other;
      const answers = [
        incidents.get(gone),
        incidents.titleAndNotes(gone),
        incidents.addNote(gone, { text: 'x' }),
        incidents.rename(gone, 'x'),
        incidents.delete(gone),
      ];
      expect(await Promise.all(answers)).toEqual([undefined, undefined, undefined, false, false]);
    }
  });

  test('incidents are listed newest first, and searched by plain text in any case', async () => {
    const store = await newStore();
    const { incidents } = await store.open();
    for (const [at, title] of ['Überlast 100%', 'a_b', AWKWARD_TEXT].entries()) {
      store.at(at);
      await incidents.create(newIncident(title));
    }
    const titles = async (options) => (await incidents.list(options)).map(({ title }) => title);
    expect(await titles({ limit: 1, offset: 1 })).toEqual(['a_b']);
    expect(await titles({ search: 'üBER' })).toEqual(['Überlast 100%']);
    expect(await titles({ search: '_' })).toEqual(['a_b']);
    expect(await titles({ search: '%' })).toEqual([AWKWARD_TEXT, 'Überlast 100%']);
    expect(await titles({ search: 'l\0' })).toEqual([AWKWARD_TEXT]);
  });

  test('changes to a silence from two replicas are both kept', async () => {
    const store = await newStore();
    const [one, other] = [(await store.open()).silences, (await store.open()).silences];
    const { id } = await one.create(KEY, { findings: ['a', 'b', 'c'], reason: 'known', expiresAt: time(10) });
    const drop = (gone) => (silence) => ({ ...silence, findings: silence.findings.filter((each) => each !== gone) });
    await Promise.all([one.update(KEY, id, drop('a')), other.update(KEY, id, drop('b'))]);
    expect(await one.update('other', id, drop('c'))).toBe(false);
    expect(await one.list(KEY)).toMatchObject([{ findings: ['c'] }]);
    expect(await one.update(KEY, id, () => undefined)).toBe(true);
    expect(await one.list(KEY)).toEqual([]);
  });

  test('a silence belongs to its cluster until it expires or is deleted', async () => {
    const store = await newStore();
    const { silences } = await store.open();
    const create = (until) =>
      silences.create(KEY, { findings: ['f'], reason: AWKWARD_TEXT, author: 'sre', expiresAt: time(until) });
    const [, long] = [await create(10), await create(20)];
    store.at(10);
    expect([await silences.list(KEY), await silences.list('other')]).toEqual([[long], []]);
    expect([await silences.delete('other', long.id), await silences.delete(KEY, long.id)]).toEqual([false, true]);
    expect(await silences.list(KEY)).toEqual([]);
  });

  test('an import is stored whole', async () => {
    const { imports } = await (await newStore()).open();
    const record = { id: 'one', title: AWKWARD_TEXT, createdAt: second(0) };
    await imports.create(record, await packImport(importContent(AWKWARD_TEXT)));
    expect(await imports.create({ ...record, createdAt: second(1) }, Buffer.of(0))).toEqual(record);
    expect(await imports.list()).toEqual([record]);
    expect(await imports.get('one')).toEqual(record);
    expect(await unpackImport(await imports.packedContent('one'))).toEqual(importContent(AWKWARD_TEXT));
    expect([await imports.delete('one'), await imports.delete('one'), await imports.get('one')]).toEqual([
      true,
      false,
      undefined,
    ]);
  });

  test("servers agree on a secret and on a cluster's key", async () => {
    const store = await newStore();
    const [one, other] = [await store.open(), await store.open()];
    const secrets = await Promise.all([one.secret('cookie'), other.secret('cookie'), one.secret('another')]);
    expect(secrets[0]).toBe(secrets[1]);
    expect(secrets[0]).not.toBe(secrets[2]);
    await one.rememberCluster('prod', 'old');
    await one.rememberCluster('prod', 'rebuilt');
    expect([await other.clusterKey('prod'), await other.clusterKey('unknown')]).toEqual(['rebuilt', undefined]);
  });

  test('retention takes what ended before the window, and leaves what overlaps it, and incidents', async () => {
    const store = await newStore();
    const history = await store.open({ retentionMs: 5000 });
    const many = Array.from({ length: 250 }, (_, index) => nodeRecord(`gone-${index}`, { ports: { 81: 1 } }));
    const live = new LiveCluster({ nodes: [nodeRecord('a'), nodeRecord('quiet'), ...many], findings: [finding('a')] });
    live.watch(history, second(0));
    live.change(store.at(1), { deleted: many.map(({ view }) => view.name), cleared: [finding('a').id] });
    const id = await history.incidents.create(newIncident('kept'));
    await history.imports.create({ id: 'one', title: 'old', createdAt: second(1) }, await packImport(importContent()));
    await history.silences.create(KEY, { findings: ['f'], reason: 'old', expiresAt: time(2) });
    live.change(store.at(98), { nodes: [nodeRecord('a', { ports: { 10256: 2 } })] });
    store.at(100);

    await waitFor('retention', async () => (await store.count('imports')) === 0);
    const tables = ['nodes', 'node_views', 'node_spans', 'patterns', 'findings', 'silences'];
    expect(await Promise.all(tables.map((table) => store.count(table)))).toEqual([2, 3, 1, 1, 0, 0]);
    expect((await history.stateAt(KEY, second(95))).rows).toEqual([nodeRecord('a').row, nodeRecord('quiet').row]);
    expect((await history.nodeTimeline(KEY, 'a', second(95), second(100))).intervals).toMatchObject([
      span(0, 98),
      span(98),
    ]);
    expect(await history.incidents.get(id)).toMatchObject({ title: 'kept' });

    await history.close();
    const longer = await store.open();
    expect(await longer.earliest(KEY)).toBeGreaterThanOrEqual(second(93));
  });
});
