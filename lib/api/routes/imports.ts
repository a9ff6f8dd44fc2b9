import { z } from 'zod';
import { maySee } from '@/lib/api/access';
import { requireContentType } from '@/lib/api/errors';
import { repeatableHeaders, repeatableId } from '@/lib/api/repeatable';
import { bodyForWorker, clientGone, created, done, idParams, ok, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { withLink } from '@/lib/model/base-path';
import { givenNodeSchema, importPreviewSchema, importSchema, importSummarySchema } from '@/lib/model/import';
import { IMPORT_PREFIX } from '@/lib/model/paths';
import { parsePortChoices } from '@/lib/model/port';
import { Refusal } from '@/lib/model/refusal';
import { recordAction } from './actions';

const upload = z.object({
  files: z.union([z.file(), z.array(z.file())]),
  nodes: z.string().optional().meta({ description: 'The node of some files, as JSON: {"ss.txt": "worker-1"}' }),
});
const query = z.object({
  node: givenNodeSchema.optional().meta({ description: 'The node of captures that do not name one' }),
  port: z.string().max(200).optional().meta({ description: 'Ports that some program needs, such as 179,udp/53' }),
  bundle: z
    .enum(['true', 'false'])
    .optional()
    .meta({ description: 'Allows 2 GiB of archives or folders, in place of 64 MiB' }),
  title: z.string().trim().max(200).optional(),
});

export function importRoutes(api: Api, fleet: Fleet) {
  api.openapi(
    {
      method: 'post',
      path: '/imports',
      summary: 'Diagnose saved output, and keep what was parsed',
      request: { query, headers: repeatableHeaders, body: bodyForWorker('multipart/form-data', upload) },
      responses: created(importSchema),
    },
    async (c) => {
      const { node, port = '', title } = c.req.valid('query');
      requireContentType(c, /^multipart\/form-data\b/i);
      const about = {
        node: node || undefined,
        ports: parsePortChoices(port),
        title: title || undefined,
        author: c.var.user,
        repeatKey: repeatableId(c, { node, port, title }),
      };
      return c.json(withLink(c, await fleet.imports.create(c.req.raw, about, clientGone(c))), 201);
    },
  );

  api.openapi(
    {
      method: 'post',
      path: '/imports/preview',
      summary: 'Which node each file of an import would go to. Nothing is stored',
      request: { query: query.pick({ node: true }), body: bodyForWorker('multipart/form-data', upload) },
      responses: ok(importPreviewSchema),
    },
    async (c) => {
      requireContentType(c, /^multipart\/form-data\b/i);
      return c.json(await fleet.imports.preview(c.req.raw, c.req.valid('query').node || undefined, clientGone(c)), 200);
    },
  );

  api.openapi(
    {
      method: 'get',
      path: '/imports',
      summary: 'Imports, newest first',
      responses: ok(z.object({ imports: z.array(importSummarySchema) })),
    },
    async (c) => c.json({ imports: (await fleet.imports.list()).filter((each) => maySee(c, each)) }, 200),
  );

  api.openapi(
    {
      method: 'get',
      path: '/imports/{id}',
      summary: 'What an import read, and what it could not',
      request: { params: idParams },
      responses: ok(importSchema),
    },
    async (c) => c.json(withLink(c, (await fleet.imports.get(c.req.valid('param').id)).details), 200),
  );

  api.openapi(
    {
      method: 'delete',
      path: '/imports/{id}',
      summary: 'Delete an import',
      request: { params: idParams },
      responses: done,
    },
    async (c) => {
      const { id } = c.req.valid('param');
      const record = await fleet.history.imports.get(id);
      if (!record || !(await fleet.imports.delete(id))) throw new Refusal('not-found', 'There is no such import.');
      const object = { type: 'import', id, title: record.title, author: record.author } as const;
      await recordAction(c, fleet, { verb: 'deleted', cluster: IMPORT_PREFIX + id, object });
      return c.body(null, 204);
    },
  );
}
