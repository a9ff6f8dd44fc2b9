import type { Context } from 'hono';
import { z } from 'zod';
import { incidentSubject, requireRoleIn, visibleIncidents } from '@/lib/api/access';
import { repeatableHeaders, repeatableId } from '@/lib/api/repeatable';
import { created, done, idParams, jsonBody, ok, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { freeze } from '@/lib/fleet/incident-freeze';
import { findOnsets } from '@/lib/fleet/incident-onset';
import { found } from '@/lib/fleet/incident-reader';
import { linkTo } from '@/lib/model/base-path';
import {
  incidentSummarySchema,
  incidentTitleSchema,
  newIncidentSchema,
  noteSchema,
  noteTextSchema,
  type NewIncident,
} from '@/lib/model/incident';
import { incidentPath } from '@/lib/model/paths';
import { recordAction } from './actions';
import { incidentContentRoutes } from './incident-contents';

const listQuery = z.object({
  search: z.string().max(200).optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  offset: z.coerce.number().int().min(0).default(0),
});

export function incidentRoutes(api: Api, fleet: Fleet, externalUrl: string | undefined) {
  const { incidents } = fleet.history;
  const path = '/incidents/{id}';
  const request = { params: idParams };
  const urlOf = (c: Context, id: string) => new URL(linkTo(c, incidentPath(id)), externalUrl ?? c.req.url).href;

  async function create(wanted: NewIncident, id?: string, author?: string) {
    const { title, note } = wanted;
    const cluster = await fleet.cluster(wanted.cluster);
    const clusterKey = cluster.key ?? cluster.name;
    const frozen = await freeze(cluster, wanted, fleet.settings.catalog);
    const faults = await findOnsets(frozen, clusterKey, cluster.timelines);
    return incidents.create({ id, title, note, frozen, faults, cluster: cluster.name, clusterKey, author });
  }

  async function asRecorded(id: string) {
    const incident = found(await incidents.about(id));
    const { cluster, author } = incidentSubject(fleet, incident);
    return { cluster, object: { type: 'incident', id, title: incident.title, author } as const };
  }

  incidentContentRoutes(api, fleet, urlOf);

  api.openapi(
    {
      method: 'post',
      path: '/incidents',
      summary: 'Freeze findings, nodes and timelines under a permanent link',
      request: { headers: repeatableHeaders, body: jsonBody(newIncidentSchema) },
      responses: created(z.object({ id: z.string(), url: z.url() })),
    },
    async (c) => {
      const wanted = c.req.valid('json');
      await requireRoleIn(c, fleet, wanted.cluster, 'editor');
      const given = repeatableId(c, wanted);
      // What a repeated request froze may have cleared by now.
      const id = given && (await incidents.titleAndNotes(given)) ? given : await create(wanted, given, c.var.user);
      return c.json({ id, url: urlOf(c, id) }, 201);
    },
  );

  api.openapi(
    {
      method: 'get',
      path: '/incidents',
      summary: 'Incidents, newest first',
      request: { query: listQuery },
      responses: ok(z.object({ incidents: z.array(incidentSummarySchema) })),
    },
    async (c) =>
      c.json({ incidents: await incidents.list({ ...c.req.valid('query'), where: visibleIncidents(c, fleet) }) }, 200),
  );

  api.openapi(
    {
      method: 'patch',
      path,
      summary: 'Rename an incident',
      request: { ...request, body: jsonBody(z.object({ title: incidentTitleSchema })) },
      responses: done,
    },
    async (c) => {
      const [{ id }, { title }] = [c.req.valid('param'), c.req.valid('json')];
      const { cluster, object } = await asRecorded(id);
      found(await incidents.rename(id, title));
      if (title !== object.title)
        await recordAction(c, fleet, {
          verb: 'renamed',
          cluster,
          object: { ...object, title },
          formerTitle: object.title,
        });
      return c.body(null, 204);
    },
  );

  api.openapi({ method: 'delete', path, summary: 'Delete an incident', request, responses: done }, async (c) => {
    const about = await asRecorded(c.req.valid('param').id);
    found(await incidents.delete(about.object.id));
    await recordAction(c, fleet, { verb: 'deleted', ...about });
    return c.body(null, 204);
  });

  api.openapi(
    {
      method: 'post',
      path: `${path}/notes`,
      summary: 'Add a note',
      request: { ...request, headers: repeatableHeaders, body: jsonBody(z.object({ text: noteTextSchema })) },
      responses: created(noteSchema),
    },
    async (c) => {
      const note = { ...c.req.valid('json'), id: repeatableId(c, c.req.valid('json')), author: c.var.user };
      return c.json(found(await incidents.addNote(c.req.valid('param').id, note)), 201);
    },
  );
}
