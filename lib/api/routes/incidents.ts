import { z } from 'zod';
import { attachment } from '@/lib/api/download';
import { created, done, idParams, jsonBody, ok, okOrFile, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { freeze } from '@/lib/fleet/incident-freeze';
import { incidentsNow } from '@/lib/fleet/incident-now';
import {
  incidentNowSchema,
  incidentSchema,
  incidentSummarySchema,
  incidentTitleSchema,
  newIncidentSchema,
  noteSchema,
  noteTextSchema,
} from '@/lib/model/incident';
import { incidentPath } from '@/lib/model/paths';
import { Refusal } from '@/lib/model/refusal';
import { incidentMarkdown } from '@/lib/views/incident-markdown';

const listQuery = z.object({
  search: z.string().max(200).optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  offset: z.coerce.number().int().min(0).default(0),
});
const exportQuery = z.object({ format: z.enum(['markdown', 'json']).default('markdown') });
const presentQuery = z.object({
  findings: z.enum(['all', 'new']).default('all').describe('`new` leaves out those that the incident holds'),
});
const presentSchema = incidentNowSchema.extend(incidentSchema.pick({ title: true, notes: true }).shape);

function found<T>(result: T | false | undefined): T {
  if (!result) throw new Refusal('not-found', 'There is no such incident. It may have been deleted.');
  return result;
}

export function incidentRoutes(api: Api, fleet: Fleet, externalUrl: string | undefined) {
  const { incidents } = fleet.history;
  const nowOf = incidentsNow(fleet);
  const path = '/incidents/{id}';
  const request = { params: idParams };
  const urlOf = (id: string, requestUrl: string) => new URL(incidentPath(id), externalUrl ?? requestUrl).href;

  async function read(id: string) {
    const { clusterKey, ...incident } = found(await incidents.get(id));
    return incident;
  }

  api.openapi(
    {
      method: 'post',
      path: '/incidents',
      summary: 'Freeze findings, nodes and timelines under a permanent link',
      request: { body: jsonBody(newIncidentSchema) },
      responses: created(z.object({ id: z.string(), url: z.url() })),
    },
    async (c) => {
      const wanted = c.req.valid('json');
      const cluster = await fleet.cluster(wanted.cluster);
      const frozen = await freeze(cluster, wanted, fleet.settings.catalog);
      const { title, note } = wanted;
      const id = await incidents.create({
        title,
        note,
        frozen,
        cluster: cluster.name,
        clusterKey: cluster.key ?? cluster.name,
        author: c.var.user,
      });
      return c.json({ id, url: urlOf(id, c.req.url) }, 201);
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
    async (c) => c.json({ incidents: await incidents.list(c.req.valid('query')) }, 200),
  );

  api.openapi(
    { method: 'get', path, summary: 'The frozen copy, with its notes', request, responses: ok(incidentSchema) },
    async (c) => c.json(await read(c.req.valid('param').id), 200),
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
      found(await incidents.rename(c.req.valid('param').id, c.req.valid('json').title));
      return c.body(null, 204);
    },
  );

  api.openapi({ method: 'delete', path, summary: 'Delete an incident', request, responses: done }, async (c) => {
    found(await incidents.delete(c.req.valid('param').id));
    return c.body(null, 204);
  });

  api.openapi(
    {
      method: 'post',
      path: `${path}/notes`,
      summary: 'Add a note',
      request: { ...request, body: jsonBody(z.object({ text: noteTextSchema })) },
      responses: created(noteSchema),
    },
    async (c) =>
      c.json(
        found(await incidents.addNote(c.req.valid('param').id, { ...c.req.valid('json'), author: c.var.user })),
        201,
      ),
  );

  api.openapi(
    {
      method: 'get',
      path: `${path}/now`,
      summary: "How an incident's findings stand today, with its title and notes",
      request: { ...request, query: presentQuery },
      responses: ok(presentSchema),
    },
    async (c) => {
      const { id } = c.req.valid('param');
      const written = found(await incidents.titleAndNotes(id));
      const now = found(await nowOf(id));
      const all = c.req.valid('query').findings === 'all';
      const findings = now.findings.filter((finding) => all || !(finding.id in now.outcomes));
      return c.json({ ...now, findings, ...written }, 200);
    },
  );

  api.openapi(
    {
      method: 'get',
      path: `${path}/export`,
      summary: 'An incident as a file',
      request: { ...request, query: exportQuery },
      responses: okOrFile(incidentSchema, 'text/markdown'),
    },
    async (c) => {
      const incident = await read(c.req.valid('param').id);
      const name = `incident-${incident.title}`;
      if (c.req.valid('query').format === 'json') return c.json(incident, 200, attachment(name, 'json'));
      const markdown = incidentMarkdown(incident, urlOf(incident.id, c.req.url));
      return c.body(markdown, 200, { 'Content-Type': 'text/markdown; charset=utf-8', ...attachment(name, 'md') });
    },
  );
}
