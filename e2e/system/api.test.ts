import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { nodeObject } from '@/e2e/lab/objects';
import { startServer } from '@/e2e/lab/serve';
import { waitFor } from '@/e2e/lab/wait';
import { HEALTHY, proc, PROXY, socket } from '@/lib/diagnosis/node.fixture';
import * as responses from '@/lib/model/api';
import { clusterListSchema } from '@/lib/model/cluster';
import { importSchema } from '@/lib/model/import';
import { incidentNowSchema, incidentSchema } from '@/lib/model/incident';
import { fleetTimelineSchema, nodeTimelineSchema } from '@/lib/model/timeline';
import { portlight } from './command.fixture';

const FORMULAS = ['=SUM(A1)', '+1', '-1', '@cmd', ' =1', '\t=1'];
const MARKUP = '<b>[x](y)</b> | `z`';

describe.skipIf(lacks('control-plane'))('a server with one faulty node', () => {
  let plane, server;
  const get = (path) => fetch(`${server.url}/api/v1${path}`);
  const post = (path, body, headers) =>
    fetch(`${server.url}/api/v1${path}`, {
      method: 'POST',
      body: JSON.stringify(body),
      headers: { 'content-type': 'application/json', ...headers },
    });
  const refusal = async (pending) => {
    const response = await pending;
    const { code, message } = responses.apiErrorSchema.parse(await response.json()).error;
    return `${response.status} ${code}: ${message}`;
  };
  /** fetch may set neither Host nor a length that it does not send. */
  async function raw(path, options) {
    const sent = request(server.url + path, options);
    sent.flushHeaders();
    const [response] = await once(sent, 'response');
    const answer = `${response.statusCode} ${await text(response)}`;
    sent.destroy();
    return answer;
  }
  const metrics = async () => (await fetch(`${server.url}/metrics`)).text();

  beforeAll(async () => {
    plane = await startControlPlane();
    const odd = [...FORMULAS, MARKUP].map((name, index) => socket(7000 + index, proc(name, 900 + index)));
    await plane.api.apply(nodeObject('a', '192.0.2.10', {}));
    const spec = { listeners: [...HEALTHY, ...odd], instances: [PROXY, proc('kube-proxy', 777)] };
    await plane.api.apply({ apiVersion: 'portlight.dev/v1alpha1', kind: 'SocketTable', metadata: { name: 'a' }, spec });
    const flags = ['--silent-after', '1h', '--external-url', 'https://ports.example', '--write-limit', '30'];
    server = await startServer({ kubeconfig: plane.kubeconfig, flags });
    await waitFor('the finding', async () => (await server.api('/clusters/lab/findings')).findings.length);
  });

  afterAll(async () => {
    await server?.stop();
    await plane?.stop();
  });

  test.each([
    ['/clusters', clusterListSchema],
    ['/session', responses.sessionSchema],
    ['/clusters/lab/matrix', responses.matrixResponseSchema],
    ['/clusters/lab/findings', responses.findingsResponseSchema],
    ['/clusters/lab/groups', responses.groupsResponseSchema],
    ['/clusters/lab/matrix/summary', responses.matrixSummaryResponseSchema],
    ['/clusters/lab/ports/tcp/10256/summary', responses.portSummaryResponseSchema],
    ['/clusters/lab/nodes/a', responses.nodeResponseSchema],
    ['/clusters/lab/ports', responses.inventoryResponseSchema],
    ['/clusters/lab/ports/tcp/10256', responses.portResponseSchema],
    ['/clusters/lab/timeline', fleetTimelineSchema],
    ['/clusters/lab/nodes/a/timeline', nodeTimelineSchema],
  ])('%s is what its schema says, and no more', async (path, schema) => {
    const body = await server.api(path);
    expect(schema.parse(body)).toEqual(body);
  });

  test('the OpenAPI document describes parameters, bodies and errors', async () => {
    const { paths } = await server.api('/openapi.json');
    const { parameters, responses } = paths['/clusters/{cluster}/findings'].get;
    expect(parameters.find(({ name }) => name === 'at')).toMatchObject({
      in: 'query',
      required: false,
      schema: { format: 'date-time' },
    });
    expect(JSON.stringify(responses[200])).toContain('duplicate-owner');
    expect(paths['/incidents'].post.requestBody.content['application/json'].schema.required).toEqual([
      'cluster',
      'title',
    ]);
    for (const operation of Object.values(paths).flatMap(Object.values))
      expect(operation.responses.default).toBeDefined();
  });

  test('every refusal has one shape, and names its cause', async () => {
    expect(await refusal(get('/nothing'))).toMatch(/^404 not-found: There is no route/);
    expect(await refusal(get('/clusters/lab/nodes/b'))).toBe('404 not-found: lab has no node named "b".');
    expect(await refusal(get('/clusters/lab/matrix?at=yesterday'))).toMatch(
      /^400 bad-request: at: expected an RFC 3339/,
    );
    expect(await refusal(get('/clusters/lab/matrix?at=2001-01-01T01:00:00+01:00'))).toMatch(
      /^410 expired: .*2001-01-01T00:00:00/,
    );
    expect(await refusal(post('/incidents', { cluster: 'lab', title: ' ' }))).toMatch(/^400 bad-request: title/);
    expect(await refusal(post('/incidents', { cluster: 'lab', title: 't', nodes: ['b'] }))).toMatch(
      /^400 .*no node named "b"/,
    );
    expect(await refusal(post('/incidents', {}, { 'content-type': 'text/plain' }))).toMatch(/^400 .*Content-Type/);
    expect(await refusal(fetch(`${server.url}/api/v1/imports`, { method: 'POST', body: new FormData() }))).toMatch(
      /^400 .*files/,
    );
  });

  test('the terminal and the metrics lead with the group', async () => {
    const [{ id }] = (await server.api('/clusters/lab/groups')).groups;
    const list = async (...flags) => (await portlight(['findings', '--server', server.url, ...flags])).stdout;
    expect(await list()).toMatch(new RegExp(`^GROUP .* NODES\\n${id} +critical .* 1 +kube-proxy runs twice +a\\n$`));
    expect(await list('--group', id)).toMatch(/^NODE +SEVERITY .*\na +critical +duplicate-owner/);
    expect(await list('--no-headers')).toMatch(/^a +critical +duplicate-owner/);
    expect(await metrics()).toContain(`portlight_group_findings{cluster="lab",group="${id}",kind="duplicate-owner"`);
  });

  test('no cell of an export is a formula', async () => {
    const response = await get('/clusters/lab/ports?port=7000-7005&format=csv');
    expect(response.headers.get('content-disposition')).toBe('attachment; filename="lab-ports.csv"');
    const rows = (await response.text()).trim().split('\n').slice(1);
    expect(rows.map((row) => row.split(',')[5])).toEqual(FORMULAS.map((name) => `"'${name.trimStart()}"`));
  });

  test('an incident is frozen, noted and exported with its text as text', async () => {
    const created = await post('/incidents', { cluster: 'lab', title: `${MARKUP}\r\nSet-Cookie: x` });
    const { id, url } = await created.json();
    expect([created.status, url]).toEqual([201, `https://ports.example/incidents/${id}`]);
    await post(`/incidents/${id}/notes`, { text: '```\n# not a heading' });
    expect(incidentSchema.parse(await server.api(`/incidents/${id}`))).toMatchObject({
      findings: [{ kind: 'duplicate-owner' }],
      nodes: [{ name: 'a' }],
      timelines: [{ node: 'a' }],
    });

    const exported = await get(`/incidents/${id}/export`);
    const markdown = await exported.text();
    expect(exported.headers.get('content-disposition')).toMatch(/^attachment; filename="[\w.-]+\.md"$/);
    expect(markdown).toContain('# \\<b\\>\\[x\\](y)\\</b\\> \\| \\`z\\` Set-Cookie: x\n');
    expect(markdown).toContain('````text\n```\n# not a heading\n````');
    expect(markdown).toContain('Found: kube-proxy runs twice');
    expect(markdown).not.toContain('<b>');
  });

  test("an incident's present can leave out what is frozen, and follows its notes and its deletion", async () => {
    const { id } = await (await post('/incidents', { cluster: 'lab', title: 'twice' })).json();
    const { outcomes, findings } = incidentNowSchema.parse(await server.api(`/incidents/${id}/now`));
    expect(findings).toMatchObject([{ kind: 'duplicate-owner' }]);
    expect(outcomes).toEqual({ [findings[0].id]: 'open' });

    await post(`/incidents/${id}/notes`, { text: 'later' });
    expect(await server.api(`/incidents/${id}/now?findings=new`)).toMatchObject({
      outcomes,
      findings: [],
      title: 'twice',
      notes: [{ text: 'later' }],
    });
    await fetch(`${server.url}/api/v1/incidents/${id}`, { method: 'DELETE' });
    expect((await get(`/incidents/${id}/now`)).status).toBe(404);
  });

  test('an import is browsed as a cluster, and a file with nothing in it is refused by name', async () => {
    const upload = (name, content) => {
      const body = new FormData();
      body.append('files', new File([content], name));
      return fetch(`${server.url}/api/v1/imports`, { method: 'POST', body });
    };
    const { cluster } = importSchema.parse(
      await (await upload('edge.txt', 'tcp 0 0 0.0.0.0:22 0.0.0.0:* LISTEN 7/sshd\n')).json(),
    );
    expect((await server.api(`/clusters/${cluster}/nodes/edge`)).listeners).toMatchObject([{ port: 22 }]);
    expect(await refusal(upload('poem.txt', 'Roses are red'))).toMatch(/^400 .*poem\.txt/);
  });

  test('an import that is repeated with its key is stored once', async () => {
    const upload = async ({ key = 'one', name = 'edge.txt', port = 22, nodes = '{}', query = '' } = {}) => {
      const body = new FormData();
      body.append('nodes', nodes);
      body.append('files', new File([`tcp 0 0 0.0.0.0:${port} 0.0.0.0:* LISTEN 7/sshd\n`], name));
      const headers = key ? { 'idempotency-key': key } : {};
      return (await fetch(`${server.url}/api/v1/imports${query}`, { method: 'POST', body, headers })).json();
    };
    const stored = async () => (await server.api('/imports')).imports.length;
    const before = await stored();
    const first = await upload();
    expect(await upload()).toEqual(first);
    expect(await stored()).toBe(before + 1);

    const others = [
      { key: 'two' },
      { key: '' },
      { key: '' },
      { name: 'core.txt' },
      { port: 23 },
      { nodes: '{"edge.txt": "web-1"}' },
      { query: '?title=Other' },
    ];
    for (const other of others) await upload(other);
    expect(await stored()).toBe(before + 1 + others.length);
  });

  test('a silenced finding leaves the alerting metric, and stays counted', async () => {
    const series = '{cluster="lab",kind="duplicate-owner",component="kube-proxy",severity="critical"} 1';
    expect(await metrics()).toContain(`portlight_findings${series}`);
    const findings = (await server.api('/clusters/lab/findings')).findings.map(({ id }) => id);
    const silence = (ms) =>
      post('/clusters/lab/silences', { findings, reason: 'rollout', expiresAt: new Date(Date.now() + ms) });
    expect(await refusal(silence(-1000))).toMatch(/^400 .*future/);
    const { id } = await (await silence(3_600_000)).json();
    expect(await metrics()).toContain(`portlight_findings_silenced${series}`);
    expect(await metrics()).not.toContain('portlight_findings{');
    expect((await server.api('/clusters/lab/findings?state=silenced')).findings).toMatchObject([
      { silence: { reason: 'rollout' } },
    ]);
    expect((await fetch(`${server.url}/api/v1/clusters/lab/silences/${id}`, { method: 'DELETE' })).status).toBe(204);
    expect(await metrics()).toContain(`portlight_findings${series}`);
  });

  test('a foreign Host is refused, but not on the probes', async () => {
    const as = (host) => ({ headers: { host } });
    expect(await raw('/api/v1/clusters', as('other.example'))).toMatch(/^403 .*--allowed-host/);
    expect(await raw('/incidents', as('127.0.0.1.other.example'))).toMatch(/^403 /);
    for (const host of ['ports.example', 'localhost:1', '[::1]:80'])
      expect(await raw('/api/v1/session', as(host))).toMatch(/^200 /);
    for (const path of ['/healthz', '/readyz', '/metrics'])
      expect(await raw(path, as('other.example'))).toMatch(/^200 /);
  });

  test.each([{ origin: 'https://other.example' }, { origin: 'null' }, { 'sec-fetch-site': 'same-site' }])(
    'a write with %j is refused',
    async (headers) => {
      expect(await refusal(post('/incidents', { cluster: 'lab', title: 't' }, headers))).toMatch(/^403 forbidden/);
    },
  );

  test.each([
    ['/incidents', 2, 1],
    ['/imports', 70, 64],
  ])('a body too large for %s is refused unread', async (path, size, limit) => {
    const answer = await raw(`/api/v1${path}`, { method: 'POST', headers: { 'content-length': size * 2 ** 20 } });
    expect(answer).toMatch(new RegExp(`^413 .*limit of ${limit} MiB`));
  });

  test('a body of unknown length is read, up to the same limit', async () => {
    const streamed = (note) =>
      fetch(`${server.url}/api/v1/incidents`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: new Blob([JSON.stringify({ cluster: 'lab', title: 't', note })]).stream(),
        duplex: 'half',
      });
    expect((await streamed('short')).status).toBe(201);
    expect(await refusal(streamed('x'.repeat(2 ** 20)))).toMatch(/^413 /);
  });

  test("a page's scripts all carry the policy's nonce", async () => {
    const response = await fetch(`${server.url}/clusters/lab`);
    const [, nonce] = /script-src 'self' 'nonce-([^']+)';/.exec(response.headers.get('content-security-policy'));
    const scripts = (await response.text()).match(/<script[^>]*>/g);
    expect(scripts.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
  });

  test('writes past the limit are refused, and reads go on', async () => {
    const answers = await Promise.all(Array.from({ length: 61 }, () => post('/incidents', {})));
    const limited = answers.find(({ status }) => status === 429);
    expect(Number(limited.headers.get('retry-after'))).toBeGreaterThan(0);
    expect(await refusal(limited)).toMatch(/30 writes a minute/);
    expect((await get('/clusters')).status).toBe(200);
  });

  test.skipIf(lacks('linux'))('a taken port is reported with its holder', async () => {
    const { code, stderr } = await portlight(['serve'], { env: { PORTLIGHT_PORT: new URL(server.url).port } });
    expect([code, stderr]).toEqual([2, expect.stringContaining(`(pid ${server.program.child.pid})`)]);
  });

  test('SIGTERM ends it cleanly, and every line of its log is JSON', async () => {
    expect(await server.kill('SIGTERM')).toBe(0);
    const lines = server.program.output.trim().split('\n');
    expect(lines.map((line) => JSON.parse(line).msg).at(-1)).toBe('stopped');
  });
});

test.each([
  [['--host', '0.0.0.0'], '--auth none'],
  [['--auth', 'token'], 'no kubeconfig'],
  [['--auth', 'proxy'], '--trusted-proxy'],
  [['--auth', 'proxy', '--trusted-proxy', '127.0.0.1/40'], '"127.0.0.1/40"'],
  [['--auth', 'oidc', '--oidc-issuer', 'https://127.0.0.1', '--oidc-client-id', 'p'], '--allowed-group'],
  [['--allowed-group', 'sre'], 'applies only to'],
  [['--auth', 'proxy', '--trusted-proxy', '127.0.0.1', '--allowed-group', 'cn=a\\,dc=b'], '"cn=a,dc=b" can never'],
  [['--grace', '30'], 'with its unit'],
  [['--kubeconfig', 'absent.yaml'], 'absent.yaml'],
])('serve %j is refused', async (flags, cause) => {
  expect(await portlight(['serve', '--port', '0', ...flags])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});

test('a bad value in a variable is refused by its name', async () => {
  const env = { PORTLIGHT_PORT: 'tcp://192.0.2.1:80' };
  expect(await portlight(['serve'], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('PORTLIGHT_PORT'),
  });
});
