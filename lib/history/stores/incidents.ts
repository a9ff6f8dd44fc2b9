import { sql } from 'kysely';
import type { Note } from '@/lib/model/incident';
import { InputError } from '@/lib/model/input-error';
import { toTime } from '@/lib/model/primitives';
import type { Database } from '@/lib/history/database/database';
import { escapeText, randomId, unescapeText } from '@/lib/history/database/encoding';
import { packFrozen, unpackFrozen } from '@/lib/history/database/stored-incident';
import type { Authored, History, Repeatable } from '@/lib/history/history';
import type { Queries, Tables } from '@/lib/history/database/tables';
import { faultRow, incidentFaultStore } from './incident-faults';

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
  async function appendNote(queries: Queries, id: string, given: Authored & Repeatable & { text: string }) {
    const incident = queries.updateTable('incidents').where('id', '=', id);
    // Reading through an update locks the incident's row, so notes from several replicas get one order.
    const counted = await incident.set({ id }).returning('note_count').executeTakeFirst();
    if (!counted) return undefined;
    const stored = given.id && (await notesOn(queries, id)).find((note) => note.id === given.id);
    if (stored) return stored;
    const position = counted.note_count + 1;
    if (position > MAX_NOTES) return 'full';
    const note: Note = { id: given.id ?? randomId(), text: given.text, author: given.author, createdAt: toTime(now()) };
    await incident.set({ note_count: position }).execute();
    await queries
      .insertInto('notes')
      .values({ incident_id: id, position, value: JSON.stringify(note) })
      .execute();
    return note;
  }

  return {
    ...incidentFaultStore(database),

    async create({ id = randomId(), title, cluster, clusterKey, author, frozen, faults, note }) {
      const nodeCount = frozen.nodes.length + frozen.omittedNodes;
      const about: About = { cluster, clusterKey, author, findingCount: frozen.findings.length, nodeCount };
      const value = await packFrozen(frozen);
      const times = faults && (await faultRow(id, faults));
      await database.write(async (queries) => {
        const { numInsertedOrUpdatedRows: isNew } = await queries
          .insertInto('incidents')
          .values({ id, created_at: now(), ...titleColumns(title), note_count: 0, about: JSON.stringify(about) })
          .onConflict((conflict) => conflict.doNothing())
          .executeTakeFirstOrThrow();
        if (!isNew) return;
        if (times) await queries.insertInto('incident_faults').values(times).execute();
        await queries.insertInto('incident_contents').values({ incident_id: id, value }).execute();
        if (note) await appendNote(queries, id, { text: note, author });
      });
      return id;
    },

    list({ search, limit = DEFAULT_PAGE, offset = 0, where } = {}) {
      return database.read(async (queries) => {
        const rows = await queries
          .selectFrom('incidents')
          .selectAll()
          // Unlike LIKE, this gives no character a special meaning.
          .$if(Boolean(search), (all) => all.where(sql<boolean>`replace(search, ${searchable(search!)}, '') <> search`))
          .orderBy('created_at', 'desc')
          .orderBy('id')
          .$if(!where, (all) => all.limit(limit).offset(offset))
          .execute();
        const page = where
          ? rows
              .map(describe)
              .filter(where)
              .slice(offset, offset + limit)
          : rows.map(describe);
        return page.map(({ clusterKey, ...summary }) => summary);
      });
    },

    about: (id) =>
      database.read(async (queries) => {
        const row = await queries
          .selectFrom('incidents')
          .selectAll()
          .where('id', '=', escapeText(id))
          .executeTakeFirst();
        return row && describe(row);
      }),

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
