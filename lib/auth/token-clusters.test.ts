import { expect, test, vi } from 'vitest';
import { TokenClusters } from './token-clusters';

/** Stands in for an API server, so that the clock can be moved. e2e/system/cluster-several.test.ts has real ones. */
function apiServer(name, user = { username: 'on-call', groups: ['sre'] }) {
  const server = { name, up: true, accepts: true, editors: 'sre', shown: [] };
  async function request(_method, _path, { body: { spec } }) {
    if (!server.up) throw new Error('connection refused');
    if (spec.token) server.shown.push(spec.token);
    const allowed = spec.resourceAttributes?.verb === 'list' || spec.groups?.includes(server.editors);
    return { status: { authenticated: server.accepts, user, allowed } };
  }
  return Object.assign(server, { client: { request } });
}

/** The caches keep the time that they read for a millisecond. */
async function later(ms) {
  const now = performance.now() + ms;
  vi.spyOn(performance, 'now').mockReturnValue(now);
  await new Promise((resolve) => setTimeout(resolve, 5));
}

test('a token is shown only to the cluster that it is for', async () => {
  const servers = ['ops', 'prod', 'dev'].map((name) => apiServer(name));
  const clusters = new TokenClusters(servers, true);
  const { user, roleIn } = clusters.accessOf(await clusters.admit('for prod', 'prod'));
  expect([user, ...['ops', 'prod', 'dev', 'import-1'].map(roleIn)]).toEqual([
    'on-call (prod)',
    undefined,
    'editor',
    undefined,
    undefined,
  ]);
  await clusters.admit('for nothing', 'typo');
  expect(servers.map(({ shown }) => shown)).toEqual([['for nothing'], ['for prod'], []]);
  expect(() => clusters.checked('typo')).toThrow('No cluster named "typo"');
});

test('without roles, the first cluster admits editors of all, as it always has', async () => {
  const servers = ['ops', 'prod'].map((name) => Object.assign(apiServer(name), { editors: 'nobody' }));
  const clusters = new TokenClusters(servers, false);
  expect(clusters.accessOf(await clusters.admit('t', 'prod')).roleIn('prod')).toBe('editor');
  expect(servers[1].shown).toEqual([]);
});

test("thirty clusters and hundreds of groups fit in a cookie, and keep the editor's role", async () => {
  const groups = Array.from({ length: 300 }, (_, index) =>
    index === 211 ? 'sre' : `a-group-with-a-long-name-${index}`,
  );
  const servers = Array.from({ length: 30 }, (_, index) =>
    apiServer(`production-eu-west-${index}`, { username: 'u', groups }),
  );
  const identities = await new TokenClusters(servers, true).admit('t', '*', { forCookie: true });
  expect(identities).toMatchObject([{ role: 'editor', clusters: { length: 30 } }]);
  expect(JSON.stringify(identities).length).toBeLessThan(2500);
});

test("a script's token outlasts an outage by an hour, and no refusal", async () => {
  const server = apiServer('ops');
  const clusters = new TokenClusters([server], false);
  const outcome = (token, options?) =>
    clusters.admit(token, undefined, options).then(
      () => 'in',
      ({ code }) => code,
    );
  await Promise.all([outcome('kept'), outcome('revoked')]);
  await later(60_000);
  server.accepts = false;
  expect(await outcome('revoked')).toBe('unauthenticated');

  server.up = false;
  await later(60_000);
  expect(
    await Promise.all([outcome('kept'), outcome('revoked'), outcome('new'), outcome('kept', { forCookie: true })]),
  ).toEqual(['in', 'unavailable', 'unavailable', 'unavailable']);
  await later(3_600_000);
  expect(await outcome('kept')).toBe('unavailable');
});

test('a session loses its role with the binding', async () => {
  const server = apiServer('ops');
  const clusters = new TokenClusters([server], true);
  const session = await clusters.admit('t', 'ops', { forCookie: true });
  server.editors = 'others';
  await later(60_000);
  await expect.poll(() => clusters.accessOf(session).role).toBe('viewer');
});
