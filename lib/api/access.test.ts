import { Hono } from 'hono';
import { expect, test } from 'vitest';
import { accessBy, grantsOf } from '@/lib/auth/grants';
import { catalog } from '@/lib/diagnosis/node.fixture';
import { Imports } from '@/lib/fleet/imports';
import { openHistory } from '@/lib/history/open';
import { REFUSAL_STATUS } from '@/lib/model/refusal';
import { createApi } from './api';
import { fleetSnapshot } from './api.fixture';

const USERS = {
  admin: ['editor:*:g'],
  auditor: ['viewer:*:g'],
  developer: ['editor:staging:g'],
  colleague: ['editor:staging:g', 'viewer:prod:g'],
};

/** Two clusters with a fault, and an incident and an import of the admin's. */
async function setUp() {
  const history = await openHistory({ retentionMs: 3_600_000 });
  const snapshot = await fleetSnapshot(1, () => true);
  const clusters = ['prod', 'staging', 'import-office'].map((name) => ({
    ...{ name, key: `uid of ${name}`, snapshot: async () => snapshot },
    summary: () => ({ name, nodes: 1, connection: { state: 'connected' } }),
  }));
  const cluster = async (name) =>
    clusters.find((each) => each.name === name) ?? { ...clusters[0], name, key: undefined };
  const fleet = { history, cluster, settings: { catalog }, clusters: () => clusters, snapshot: async () => snapshot };
  fleet.imports = new Imports(history, fleet.settings, {});
  const api = createApi(fleet, { auth: 'proxy', scans: {} });
  const app = new Hono()
    .use((c, next) => {
      const user = c.req.header('user');
      c.set('user', user);
      c.set('access', accessBy(grantsOf({ grant: USERS[user] }), user));
      return next();
    })
    .route('/', api)
    .onError((error, c) => c.json({ message: error.message }, REFUSAL_STATUS[error.code] ?? 400));

  async function ask(user, request, body?) {
    const [method, path] = request.split(' ');
    const headers = { user, 'content-type': 'application/json' };
    const response = await app.request(path, { method, headers, body: body && JSON.stringify(body) });
    return { status: response.status, ...(await response.json().catch(() => ({}))) };
  }
  const addImport = (id, author) =>
    history.imports.create({ id, author, title: id, createdAt: Date.now() }, Buffer.of(0));
  await addImport('theirs', 'admin');
  const { id } = await ask('admin', 'POST /incidents', { cluster: 'prod', title: 'kube-proxy twice' });
  const { paths } = await ask('admin', 'GET /openapi.json');
  const routes = Object.keys(paths).flatMap((path) =>
    Object.keys(paths[path]).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const filled = (route, cluster = 'prod') =>
    route
      .replace('{cluster}', cluster)
      .replace('/incidents/{id}', `/incidents/${id}`)
      .replace('/imports/{id}', '/imports/theirs')
      .replace(/\{\w+\}/g, '1');
  return { ask, addImport, clusters, id, routes, filled };
}

test('every route refuses someone without a role in its cluster, or is known to filter', async () => {
  const { ask, routes, filled } = await setUp();
  for (const cluster of ['prod', '%70rod', 'import-theirs', 'import-office']) {
    const open = [];
    for (const route of routes) if ((await ask('developer', filled(route, cluster))).status !== 403) open.push(route);
    expect(open.sort()).toEqual([
      ...['GET /actions', 'GET /clusters', 'GET /imports', 'GET /incidents', 'GET /search', 'GET /session'],
      ...['POST /imports', 'POST /imports/preview', 'POST /incidents'],
    ]);
  }
});

test('a viewer may read everything, and change nothing', async () => {
  const { ask, routes, filled } = await setUp();
  for (const route of routes) {
    const reads = route.startsWith('GET') || /\/(check|review)$/.test(route);
    expect([route, (await ask('auditor', filled(route))).status === 403]).toEqual([route, !reads]);
  }
});

test('an editor of one cluster is only a viewer of another', async () => {
  const { ask, id } = await setUp();
  expect(await ask('colleague', `DELETE /incidents/${id}`)).toEqual({
    status: 403,
    message: 'colleague is a viewer in prod, and only an editor may do this.',
  });
  const create = async (cluster) => (await ask('colleague', 'POST /incidents', { cluster, title: 't' })).status;
  expect([await create('prod'), await create('import-theirs'), await create('staging')]).toEqual([403, 403, 201]);
  expect(await ask('colleague', 'GET /session')).toMatchObject({
    role: 'editor',
    roles: { prod: 'viewer', staging: 'editor' },
  });
});

test("lists, search and comparisons show nothing of another's cluster", async () => {
  const { ask, addImport, id } = await setUp();
  await addImport('mine', 'developer');
  const own = await ask('developer', 'POST /incidents', { cluster: 'staging', title: 'kube-proxy here' });
  await ask('admin', `PATCH /incidents/${id}`, { title: 'kube-proxy, twice' });
  for (let more = 0; more < 2; more++) await ask('admin', 'POST /incidents', { cluster: 'prod', title: 'newer' });

  for (const path of ['/clusters', '/incidents', '/imports', '/search?q=kube-proxy', '/actions']) {
    const seenBy = async (user) => /"prod"|theirs/.test(JSON.stringify(await ask(user, `GET ${path}`)));
    expect([path, await seenBy('auditor'), await seenBy('developer')]).toEqual([path, true, false]);
  }
  expect((await ask('developer', 'GET /incidents?limit=1')).incidents).toMatchObject([{ id: own.id }]);
  expect((await ask('developer', 'GET /imports')).imports).toMatchObject([{ id: 'mine' }]);
  expect((await ask('developer', 'GET /clusters/staging/compare?beforeCluster=prod')).status).toBe(403);
  expect((await ask('colleague', 'DELETE /imports/mine')).status).toBe(403);
  expect((await ask('developer', 'DELETE /imports/mine')).status).toBe(204);
});

test('an incident follows its cluster when clusters are renamed', async () => {
  const { ask, clusters, id } = await setUp();
  [clusters[0].key, clusters[1].key] = [clusters[1].key, clusters[0].key];
  expect((await ask('developer', `GET /incidents/${id}/summary`)).status).toBe(200);
});

test('renaming and deleting are recorded with their user, in pages', async () => {
  const { ask, id } = await setUp();
  await ask('admin', `PATCH /incidents/${id}`, { title: 'Split proxy' });
  await ask('admin', `PATCH /incidents/${id}`, { title: 'Split proxy' });
  await ask('auditor', `DELETE /incidents/${id}`);
  await ask('admin', `DELETE /incidents/${id}`);
  await ask('admin', 'DELETE /imports/theirs');

  const first = await ask('auditor', 'GET /actions?limit=2');
  const second = await ask('auditor', `GET /actions?limit=2&cursor=${first.next}`);
  const lines = [...first.actions, ...second.actions].map(
    ({ user, verb, object, formerTitle }) => `${user} ${verb} ${object.type} ${formerTitle ?? '-'} ${object.title}`,
  );
  expect([lines.sort(), second.next]).toEqual([
    [
      'admin deleted import - theirs',
      'admin deleted incident - Split proxy',
      'admin renamed incident kube-proxy twice Split proxy',
    ],
    undefined,
  ]);
  expect((await ask('auditor', 'GET /actions?cluster=prod')).actions).toHaveLength(2);
});
