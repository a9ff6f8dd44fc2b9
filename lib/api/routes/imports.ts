import { z } from 'zod';
import { created, done, idParams, ok, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { someOf } from '@/lib/model/count';
import { importSchema, importSummarySchema } from '@/lib/model/import';
import { Refusal } from '@/lib/model/refusal';

const file = z.file().meta({ type: 'string', format: 'binary' });
const upload = z.object({
  files: z.union([file, z.array(file)], 'expected files, as from curl -F files=@capture.txt'),
});
const query = z.object({
  node: z.string().trim().max(253).optional().meta({ description: 'The node of captures that do not name one' }),
  title: z.string().trim().max(200).optional(),
});

function defaultTitle(nodes: { name: string }[], files: { name: string }[]) {
  const names = (nodes.length ? nodes : files).map(({ name }) => name.slice(0, 150));
  return someOf(names, 1);
}

export function importRoutes(api: Api, fleet: Fleet) {
  api.openapi(
    {
      method: 'post',
      path: '/imports',
      summary: 'Diagnose saved output, and keep what was parsed',
      request: { query, body: { required: true, content: { 'multipart/form-data': { schema: upload } } } },
      responses: created(importSchema),
    },
    async (c) => {
      const { node, title } = c.req.valid('query');
      const uploads = [c.req.valid('form').files].flat();
      const files = await Promise.all(
        uploads.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })),
      );
      const { readCapturesApart } = await import('@/lib/api/capture-thread');
      const { components } = fleet.settings.catalog;
      const capture = await readCapturesApart({ files, components, node: node || undefined });
      const about = { title: title || defaultTitle(capture.facts.nodes, files), author: c.var.user };
      return c.json(await fleet.imports.create(about, capture), 201);
    },
  );

  api.openapi(
    {
      method: 'get',
      path: '/imports',
      summary: 'Imports, newest first',
      responses: ok(z.object({ imports: z.array(importSummarySchema) })),
    },
    async (c) => c.json({ imports: await fleet.imports.list() }, 200),
  );

  api.openapi(
    {
      method: 'get',
      path: '/imports/{id}',
      summary: 'What an import read, and what it could not',
      request: { params: idParams },
      responses: ok(importSchema),
    },
    async (c) => c.json((await fleet.imports.get(c.req.valid('param').id)).details, 200),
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
      if (!(await fleet.imports.delete(c.req.valid('param').id)))
        throw new Refusal('not-found', 'There is no such import.');
      return c.body(null, 204);
    },
  );
}
