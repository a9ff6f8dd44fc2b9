import { sql } from 'kysely';
import type { Note } from '@/lib/model/incident';
import { InputError } from '@/lib/model/input-error';
import { toTime } from '@/lib/model/primitives';
import type { Database } from '@/lib/history/database/database';
import { escapeText, randomId, unescapeText } from '@/lib/history/database/encoding';
import { packFrozen, unpackFrozen } from '@/lib/history/database/stored-incident';
import type { Authored, History } from '@/lib/history/history';
import type { Queries, Tables } from '@/lib/history/database/tables';

export const MAX_NOTES = 1000;
const DEFAULT_PAGE = 100;

type About = { cluster: string; clusterKey: string; author?: string; findingCount: number; nodeCount: number };

/** Lower-cased here, since the two databases disagree on the case of letters beyond ASCII. */
const searchable = (text: string) => escapeText(text.normalize().toLowerCase());
const titleColumns = (title: string) => ({ title: escapeText(title), search: searchable(title) });

function describe({ id, title, created_at, about }: Tables['incidents']) {
  return { id, title: unescapeText(title), createdAt: toTime(created_at), ...(JSON.parse(about) as About) };
}

async function notesOn(queries: Queries, id: string): Promise<Note[]> {
  const notes = await queries
    .selectFrom('notes')
    .select('value')
    .where('incident_id', '=', id)
    .orderBy('position')
    .execute();
  return notes.map(({ value }) => JSON.parse(value));
}

export function incidentStore(database: Database, now: () => number): History['incidents'] {
  /** Raising the count locks the incident's row, so notes from several replicas get one order. */
  async function appendNote(queries: Queries, id: string, { text, author }: Authored & { text: string }) {
    const incident = await queries
      .updateTable('incidents')
      .set((row) => ({ note_count: row('note_count', '+', 1) }))
      .where('id', '=', id)
      .returning('note_count')
      .executeTakeFirst();
    if (!incident) return undefined;
    if (incident.note_count > MAX_NOTES) return 'full';
    const note: Note = { id: randomId(), text, author, createdAt: toTime(now()) };
    await queries
      .insertInto('notes')
      .values({ incident_id: id, position: incident.note_count, value: JSON.stringify(note) })
      .execute();
    return note;
  }

  return {
    async create({ title, cluster, clusterKey, author, frozen, note }) {
      const id = randomId();
      const nodeCount = frozen.nodes.length + frozen.omittedNodes;
      const about: About = { cluster, clusterKey, author, findingCount: frozen.findings.length, nodeCount };
      const value = await packFrozen(frozen);
      await database.write(async (queries) => {
        await queries
          .insertInto('incidents')
          .values({ id, created_at: now(), ...titleColumns(title), note_count: 0, about: JSON.stringify(about) })
          .execute();
        await queries.insertInto('incident_contents').values({ incident_id: id, value }).execute();
        if (note) await appendNote(queries, id, { text: note, author });
      });
      return id;
    },

    async list({ search, limit = DEFAULT_PAGE, offset = 0 } = {}) {
      const rows = await database.read((queries) =>
        queries
          .selectFrom('incidents')
          .selectAll()
          // Unlike LIKE, this gives no character a special meaning.
          .$if(Boolean(search), (all) => all.where(sql<boolean>`replace(search, ${searchable(search!)}, '') <> search`))
          .orderBy('created_at', 'desc')
          .orderBy('id')
          .limit(limit)
          .offset(offset)
          .execute(),
      );
      return rows.map(describe).map(({ clusterKey, ...summary }) => summary);
    },

    get: (id) =>
      database.read(async (queries) => {
        const row = await queries
          .selectFrom('incidents')
          .innerJoin('incident_contents', 'incident_id', 'id')
          .selectAll()
          .where('id', '=', escapeText(id))
          .executeTakeFirst();
        if (!row) return undefined;
        const notes = await notesOn(queries, row.id);
        return { ...describe(row), ...(await unpackFrozen(row.value)), notes };
      }),

    titleAndNotes: (id) =>
      database.read(async (queries) => {
        const row = await queries
          .selectFrom('incidents')
          .selectAll()
          .where('id', '=', escapeText(id))
          .executeTakeFirst();
        return row && { title: unescapeText(row.title), notes: await notesOn(queries, row.id) };
      }),

    async rename(id, title) {
      const { numUpdatedRows } = await database.write((queries) =>
        queries.updateTable('incidents').set(titleColumns(title)).where('id', '=', escapeText(id)).executeTakeFirst(),
      );
      return numUpdatedRows > 0;
    },

    async addNote(id, note) {
      const added = await database.write((queries) => appendNote(queries, escapeText(id), note));
      if (added === 'full') throw new InputError(`An incident holds at most ${MAX_NOTES} notes.`);
      return added;
    },

    async delete(id) {
      const { numDeletedRows } = await database.write((queries) =>
        queries.deleteFrom('incidents').where('id', '=', escapeText(id)).executeTakeFirst(),
      );
      return numDeletedRows > 0;
    },
  };
}
