import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { nodeObject } from '@/e2e/lab/objects';
import { ROOT } from '@/e2e/lab/root';
import { startServer } from '@/e2e/lab/serve';
import { writeCertificates } from '@/e2e/postgres/certificates';
import { HEALTHY, proc, PROXY } from '@/lib/diagnosis/node.fixture';
import { startProvider, startProxy } from './sign-in.fixture';
import { expectSound } from './soundness.fixture';

const PERMALINK = '/clusters/lab/nodes/worker-a?port=tcp%2F10256';
const VIEWER = 'system:serviceaccount:portlight:viewer';
const LIST_TABLES = [{ apiGroups: ['portlight.dev'], resources: ['sockettables'], verbs: ['list'] }];

test.skip(lacks('control-plane'));

let plane, viewer;
const running = [];
const kept = async (starting) => running[running.push(await starting) - 1];
const serve = (...flags) =>
  kept(startServer({ kubeconfig: plane.kubeconfig, flags: ['--silent-after', '1h', ...flags] }));
const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });

async function expectPermalink(page, origin, hash = '') {
  await expect(page.getByRole('heading', { level: 1 })).toContainText('worker-a');
  await expect(page).toHaveURL(origin + PERMALINK + hash);
}

/** Writes a note and a silence from the signed-in page, and returns whom they name. */
const authors = (page, base = '') =>
  page.evaluate(async (api) => {
    const post = async (path, body) =>
      (
        await fetch(api + path, {
          method: 'POST',
          body: JSON.stringify(body),
          headers: { 'content-type': 'application/json' },
        })
      ).json();
    const { findings } = await (await fetch(`${api}/clusters/lab/findings?state=all`)).json();
    const { id } = await post('/incidents', { cluster: 'lab', title: 'Twice' });
    const note = await post(`/incidents/${id}/notes`, { text: 'Seen', author: 'forged' });
    const silence = await post('/clusters/lab/silences', {
      findings: [findings[0].id],
      reason: 'Known',
      expiresAt: '2999-01-01T00:00:00Z',
    });
    return [note.author, silence.author];
  }, `${base}/api/v1`);

test.beforeAll(async () => {
  plane = await startControlPlane();
  viewer = await plane.serviceAccount('viewer', LIST_TABLES);
  await plane.api.apply(nodeObject('worker-a', '192.0.2.10', {}));
  const spec = { listeners: HEALTHY, instances: [PROXY, proc('kube-proxy', 777)] };
  await plane.api.apply({
    apiVersion: 'portlight.dev/v1alpha1',
    kind: 'SocketTable',
    metadata: { name: 'worker-a' },
    spec,
  });
});
test.afterEach(() => Promise.all(running.splice(0).map((each) => each.stop())));
test.afterAll(() => plane?.stop());

test('no route answers without a sign-in, and none fails on a malformed request', async () => {
  const { url } = await serve('--auth', 'token');
  const { paths } = await (await fetch(`${url}/api/v1/openapi.json`, bearer(viewer.token))).json();
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method, path]),
  );
  expect(routes.length).toBeGreaterThan(20);
  for (const [method, path] of [...routes, ['get', '/openapi.json'], ['get', '/unknown']]) {
    const response = await fetch(`${url}/api/v1${path.replace(/\{\w+\}/g, 'lab')}`, { method: method.toUpperCase() });
    expect([method, path, response.status, (await response.json()).error.code]).toEqual([
      method,
      path,
      401,
      'unauthenticated',
    ]);
  }

  const pages = readdirSync(join(ROOT, 'app'), { recursive: true })
    .filter((file) => file.endsWith('page.tsx'))
    .map((file) => `/${file}`.replace('/page.tsx', '').replace(/\[\w+\]/g, 'lab'));
  const [chunk] = readdirSync(join(ROOT, '.next/static/chunks'));
  expect(pages).toContain('/incidents/lab');
  for (const path of [...pages, '/', '/icon.svg', `/_next/static/chunks/${chunk}`, '/auth/unknown', '/healthz/more']) {
    const response = await fetch(url + path, { redirect: 'manual', headers: { rsc: '1' } });
    expect([path, response.status, response.headers.get('location')]).toEqual([
      path,
      302,
      expect.stringMatching(/^\/auth\/sign-in\?/),
    ]);
  }
  for (const path of ['/healthz', '/readyz', '/metrics']) expect((await fetch(url + path)).status).toBe(200);

  const signedIn = (path) => fetch(url + path, bearer(viewer.token));
  for (const path of ['/clusters/%zz', '/clusters/lab/nodes/%E0%A4', '/api/v1/clusters/%'])
    expect([path, (await signedIn(path)).status]).toEqual([path, 400]);
  for (const path of pages) {
    // A page that fails after it has begun still answers 200, with the error's digest in it.
    const page = await (await signedIn(path.replaceAll('lab', '90%25'))).text();
    expect([path, /digest\\":\\"\d/.test(page)]).toEqual([path, false]);
  }
  expect((await signedIn('/help')).url).toBe(`${url}/help/findings`);
  const headers = { 'content-type': 'multipart/form-data; boundary=x' };
  expect((await fetch(`${url}/auth/sign-in`, { method: 'POST', headers, body: 'cut' })).status).toBe(400);
});

test('a Kubernetes token signs in, and the session outlasts the API server', async ({ page }) => {
  const { url } = await serve('--auth', 'token');
  const outsider = await plane.serviceAccount('outsider', []);
  const signIn = async (token) => {
    await page.getByLabel('Kubernetes token').fill(token);
    await page.getByRole('button', { name: 'Sign in' }).click();
  };
  const statusWith = async (token) => (await fetch(`${url}/api/v1/clusters`, bearer(token))).status;
  expect(await Promise.all(['wrong', outsider.token, viewer.token].map(statusWith))).toEqual([401, 403, 200]);

  await page.goto(`${url}${PERMALINK}#timeline`);
  await signIn('wrong');
  await expect(page.getByRole('alert')).toContainText('does not accept this token');
  const visitor = await page.context().newPage();
  await visitor.goto(url);
  await expectSound(visitor);
  await visitor.close();
  await signIn(outsider.token);
  await expect(page.getByRole('alert')).toContainText('may not list sockettables');
  await signIn(` ${viewer.token} `);
  await expectPermalink(page, url, '#timeline');
  expect(await authors(page)).toEqual([VIEWER, VIEWER]);

  await plane.killApiServer();
  await page.reload();
  await expectPermalink(page, url, '#timeline');
  await plane.restartApiServer();

  await page.getByRole('link', { name: 'Incidents' }).click();
  await page.getByRole('link', { name: 'Twice' }).click();
  await page.getByLabel('New note').fill('Half a thought');
  await page.goBack();
  await page.getByRole('link', { name: 'Twice' }).click();
  await expect(page.getByLabel('New note')).toHaveValue('Half a thought');
  await page.context().clearCookies();
  await page.getByRole('link', { name: 'Sign in in a new tab' }).evaluate((link) => link.removeAttribute('target'));
  await expect(page.getByLabel('New note')).toHaveValue('Half a thought');
  await page.getByRole('link', { name: 'Sign in in a new tab' }).click();
  await signIn(viewer.token);
  await expect(page.getByLabel('New note')).toHaveValue('Half a thought');

  await page.getByRole('button', { name: `Account: ${VIEWER}` }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'Signed out' })).toBeVisible();
  await page.goto(url + PERMALINK);
  await expect(page.getByLabel('Kubernetes token')).toBeVisible();
});

test("a proxy's headers are believed only from its address, and its groups give roles", async ({ page }) => {
  test.skip(lacks('linux'));
  const { url } = await serve(
    '--auth',
    'proxy',
    '--trusted-proxy',
    '127.0.0.2/32',
    '--allowed-group',
    'sre',
    '--viewer-group',
    'audit',
    '--allow-tokens',
  );
  const headers = { 'x-forwarded-user': 'on-call', 'x-forwarded-groups': 'staff, sre', 'x-forwarded-for': '127.0.0.2' };
  const proxy = await kept(startProxy(() => ({ url, headers, localAddress: '127.0.0.2' })));
  expect((await fetch(`${url}/api/v1/clusters`, { headers })).status).toBe(401);
  expect((await fetch(`${url}/api/v1/clusters`, bearer(viewer.token))).status).toBe(200);

  await page.goto(proxy.url + PERMALINK);
  await expectPermalink(page, proxy.url);
  expect(await authors(page)).toEqual(['on-call', 'on-call']);

  const buttons = page.getByRole('button', {
    name: /^(Create incident|Lift silence|Silence|Rename|Add note|Delete .*)$/,
  });
  await expect(buttons.first()).toBeVisible();

  headers['x-forwarded-groups'] = 'audit';
  await page.reload();
  await expectPermalink(page, proxy.url);
  await expect(page.getByText('Read-only')).toBeVisible();
  await expect(buttons).toHaveCount(0);
  await page.getByRole('link', { name: 'Incidents' }).click();
  await page.getByRole('link', { name: 'Twice' }).click();
  await expect(page.getByText('Only an editor can add a note.')).toBeVisible();
  await expect(buttons).toHaveCount(0);
  await page.goto(`${proxy.url}/activity`);
  await expect(page.getByRole('table', { name: 'Activity' })).toContainText(/on-call.*Silenced.*kube-proxy.*Known/);
  await expectSound(page);
  const write = { method: 'DELETE', ...bearer(viewer.token) };
  expect((await fetch(`${url}/api/v1/clusters/lab/silences/any`, write)).status).toBe(403);

  headers['x-forwarded-groups'] = 'staff';
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('on-call is in none of the groups');
});

test.describe('behind TLS', () => {
  test.skip(lacks('openssl'));
  test.use({ ignoreHTTPSErrors: true });

  test('OIDC admits the allowed groups on any replica, under a base path, and a sign-out holds in every tab', async ({
    page,
    context,
  }) => {
    const folder = mkdtempSync(join(plane.folder, 'tls-'));
    const env = { NODE_EXTRA_CA_CERTS: await writeCertificates(folder) };
    const [key, cert] = ['key', 'crt'].map((type) => readFileSync(join(folder, `server.${type}`)));
    const base = '/tools/portlight';
    const replicas = [];
    const route = ({ url }) => ({ url: replicas[url.startsWith(`${base}/auth/callback`) ? 1 : 0].url });
    const front = await kept(startProxy(route, { key, cert }));
    const home = front.url + base;
    const provider = await kept(startProvider(`${home}/auth/callback`, { key, cert }));
    const flags = [
      ...['--auth', 'oidc', '--oidc-issuer', provider.url, '--external-url', home, '--silent-after', '1h'],
      ...[
        '--oidc-client-id',
        'portlight',
        '--oidc-client-secret',
        'secret',
        '--grant',
        'editor:lab:sre,viewer:*:audit',
      ],
    ];
    const start = (...more) => kept(startServer({ kubeconfig: plane.kubeconfig, flags: [...flags, ...more], env }));
    replicas.push(await start());
    replicas.push(await start('--data-dir', replicas[0].dataDir));
    const status = async () => (await page.request.get(`${home}/api/v1/clusters`)).status();
    async function signIn(tab, account) {
      await tab.getByLabel('Account', { exact: true }).fill(account);
      await tab.keyboard.press('Enter');
    }

    await page.goto(home + PERMALINK);
    await signIn(page, 'sales');
    await expect(page.getByRole('alert')).toContainText('sales@example.com is in none of the groups');
    expect(await status()).toBe(401);

    await page.getByRole('link', { name: 'Sign in with another account' }).click();
    await signIn(page, 'sre');
    await expectPermalink(page, home);
    expect(await authors(page, base)).toEqual(['sre@example.com', 'sre@example.com']);
    expect((await context.cookies()).find(({ name }) => name === 'portlight-session')).toMatchObject({
      httpOnly: true,
      sameSite: 'Lax',
      secure: true,
      path: base,
    });
    expect((await fetch(`${replicas[0].url}${base}/api/v1/clusters`, bearer(viewer.token))).status).toBe(401);

    const other = await context.newPage();
    await other.goto(home + PERMALINK);
    await expectPermalink(other, home);
    await page.getByRole('button', { name: 'Account: sre@example.com' }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    for (const tab of [page, other]) await expect(tab.getByRole('heading', { name: 'Signed out' })).toBeVisible();
    expect(await status()).toBe(401);
    await other.getByRole('link', { name: 'Sign in again' }).click();
    await signIn(other, 'audit');
    await expectPermalink(other, home);
    await expect(other.getByText('Read-only')).toBeVisible();

    // A session that only expires is renewed without a question.
    await context.clearCookies({ name: 'portlight-session' });
    await expect.poll(status).toBe(200);
  });
});
