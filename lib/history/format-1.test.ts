import { expect, test } from 'vitest';
import { sqliteStore } from '@/e2e/postgres/stores';
import { findingSchema } from '@/lib/model/finding';
import { captureReportSchema } from '@/lib/model/import';
import { incidentSchema } from '@/lib/model/incident';
import { nodeRowSchema } from '@/lib/model/matrix';
import { clusterFactsSchema, nodeViewSchema } from '@/lib/model/node-view';
import { serviceSchema } from '@/lib/model/objects';
import { silenceSchema } from '@/lib/model/silence';
import { fleetTimelineSchema, nodeTimelineSchema } from '@/lib/model/timeline';
import { filesIn } from './database/data-dir';
import { END, format1Contents, installFormat1, readEverything } from './format-1.fixture';

function format1Store() {
  const store = sqliteStore();
  installFormat1(store.place.dataDir);
  return store;
}

test('the committed database of format 1 has rows in every table', async () => {
  const store = format1Store();
  const tables = await store.query("select name from sqlite_master where type = 'table'");
  expect(tables).toHaveLength(20);
  for (const { name } of tables) expect(await store.count(name), name).toBeGreaterThan(0);
});

test("it opens whole, and what it holds fits today's model", async () => {
  const all = await readEverything(await format1Store().open({ now: () => END }));
  expect(all).toMatchObject(format1Contents());

  for (const [schema, values] of [
    [nodeRowSchema, all.states.flatMap(({ rows }) => rows)],
    [findingSchema, all.states.flatMap(({ findings }) => findings)],
    [serviceSchema, all.states.flatMap(({ services }) => services)],
    [nodeViewSchema, all.views.flat()],
    [nodeTimelineSchema, all.timelines],
    [fleetTimelineSchema, [all.fleet]],
    [incidentSchema, all.incidents],
    [silenceSchema, all.silences],
    [clusterFactsSchema, all.imports.map(({ facts }) => facts)],
    [captureReportSchema, all.imports.map(({ report }) => report)],
  ]) {
    expect(schema.array().min(1).safeParse(values).error).toBeUndefined();
  }
});

test('a backup taken while a server runs opens whole', async () => {
  const [store, restored] = [format1Store(), sqliteStore()];
  const running = await store.open({ now: () => END });
  await running.incidents.addNote(format1Contents().incidents[0].id, { text: 'still in the log' });
  await store.query(`vacuum into '${filesIn(restored.place.dataDir).database}'`);
  expect(await readEverything(await restored.open({ now: () => END }))).toEqual(await readEverything(running));
});
