import { copyFileSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { filesIn } from './database/data-dir';
import type { History } from './history';
import { KEY } from './live-cluster.fixture';
import { second } from './records.fixture';
import { unpackImport } from './stores/imports';

export const DATABASE_FILE = fileURLToPath(new URL('fixtures/format-1.db', import.meta.url));
/** What `readEverything` gave in the release that wrote the database. */
export const CONTENTS_FILE = fileURLToPath(new URL('fixtures/format-1.json', import.meta.url));
export const END = second(600);

export const installFormat1 = (dataDir: string) => copyFileSync(DATABASE_FILE, filesIn(dataDir).database);
export const format1Contents = () => JSON.parse(readFileSync(CONTENTS_FILE, 'utf8'));

export async function readEverything(history: History) {
  const each = <Item, Result>(items: Item[], read: (item: Item) => Promise<Result>) => Promise.all(items.map(read));
  async function stateWithLabels(at: number) {
    const [state, labels] = await Promise.all([history.stateAt(KEY, at), history.labelsAt(KEY, at)]);
    return { ...state, rows: state.rows.map((row) => ({ ...row, labels: labels.get(row.name) })) };
  }
  return {
    key: await history.clusterKey('prod'),
    secret: await history.secret('example'),
    earliest: await history.earliest(KEY),
    lastFindings: await history.lastFindings(KEY),
    states: await each([second(100), second(310), END], stateWithLabels),
    views: await each([second(100), END], (at) => history.viewsAt(KEY, at)),
    timelines: await each(['a', 'b'], (node) => history.nodeTimeline(KEY, node, second(0), END)),
    fleet: await history.fleetTimeline(KEY, second(0), END),
    incidents: await each(await history.incidents.list(), ({ id }) => history.incidents.get(id)),
    silences: await history.silences.list(KEY),
    imports: await each(await history.imports.list(), async (record) => ({
      ...record,
      ...(await unpackImport((await history.imports.packedContent(record.id))!)),
    })),
  };
}
