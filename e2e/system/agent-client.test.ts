import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { freePort } from '@/e2e/lab/ports';
import { startProgram } from '@/e2e/lab/program';
import { startRelay } from '@/e2e/lab/relay';
import { PORTLIGHT } from '@/e2e/lab/root';
import { tool } from '@/e2e/lab/tools';
import { KubeClient } from '@/lib/kube/client';
import { kubectl } from './chart.fixture';
import { kubeconfigWith, pluginUser, printCredential, startHttpProxy, startSocksProxy } from './kubeconfig.fixture';

const PATH = '/api/v1/namespaces/default';
const found = { metadata: { name: 'default' } };

describe.skipIf(lacks('control-plane', 'kubectl'))('KubeClient', () => {
  let plane;
  beforeAll(async () => void (plane = await startControlPlane({ crd: false })));
  afterAll(() => plane?.stop());

  function connect(settings) {
    const client = new KubeClient(settings);
    onTestFinished(() => client.close());
    return client;
  }
  const rewrite = (path, from, to) => writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));

  test('follows a token that rotates, in a file or in the kubeconfig', async () => {
    const [withFile, inline] = [plane.writeKubeconfig({ token: 'old' }), plane.writeKubeconfig({ token: 'old' })];
    const tokenFile = join(plane.folder, 'rotating');
    writeFileSync(tokenFile, 'old\n');
    rewrite(withFile, 'token: old', 'tokenFile: rotating');
    const clients = [withFile, inline].map((kubeconfig) => connect({ kubeconfig }));
    for (const client of clients) await expect(client.request('GET', PATH)).rejects.toMatchObject({ status: 401 });

    writeFileSync(tokenFile, `${plane.adminToken}\n`);
    rewrite(inline, 'token: old', `token: ${plane.adminToken}`);
    for (const client of clients) expect(await client.request('GET', PATH)).toMatchObject(found);
  });

  const get = (changes, options = {}) =>
    connect({ kubeconfig: kubeconfigWith(plane, changes) }).request('GET', PATH, options);
  const adminCredential = () => printCredential({ token: plane.adminToken });

  test('tells a credential plugin what kubectl tells it', async () => {
    const told = join(plane.folder, 'told');
    const extensions = [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'lab' } }];
    for (const provideClusterInfo of [true, false]) {
      const script = `printf '[%s, "%s"]' "$KUBERNETES_EXEC_INFO" "$REGION" > ${told}; ${adminCredential()}`;
      const env = [{ name: 'REGION', value: 'north' }];
      const user = pluginUser(script, { provideClusterInfo, interactiveMode: 'Never', env });
      const kubeconfig = kubeconfigWith(plane, { cluster: { 'tls-server-name': 'kubernetes', extensions }, user });
      await kubectl({ ...plane, kubeconfig }, 'get', '--raw', PATH);
      const expected = JSON.parse(readFileSync(told, 'utf8'));
      writeFileSync(told, '');
      expect(await connect({ kubeconfig }).request('GET', PATH)).toMatchObject(found);
      expect(JSON.parse(readFileSync(told, 'utf8'))).toEqual(expected);
    }
  });

  test('runs a plugin once for many requests, and again when its token has expired or is rejected', async () => {
    const runsAfter = async (name, status, rounds) => {
      const runs = join(plane.folder, name);
      const user = pluginUser(`printf x >> ${runs}; ${printCredential(status)}`);
      const client = connect({ kubeconfig: kubeconfigWith(plane, { user }) });
      for (let round = 0; round < rounds; round++)
        await Promise.allSettled([1, 2, 3].map(() => client.request('GET', PATH)));
      return readFileSync(runs, 'utf8').length;
    };
    expect(await runsAfter('lasting', { token: plane.adminToken }, 2)).toBe(1);
    expect(await runsAfter('expired', { token: plane.adminToken, expirationTimestamp: new Date(0) }, 2)).toBe(2);
    expect(await runsAfter('rejected', { token: 'revoked' }, 3)).toBe(3);
  });

  test.each([
    [pluginUser('echo expired >&2; exit 1'), /^Cannot load credentials: expired$/],
    [pluginUser('', { command: 'absent-plugin', installHint: 'Get it with apt.' }), /not installed. Get it with apt/],
    [pluginUser('echo "token: [s3cret"'), /^(?!.*s3cret).*printed no ExecCredential/],
    [pluginUser('', { interactiveMode: 'Always' }), /standard input is not a terminal/],
  ])('names the cause when a plugin fails: %#', async (user, message) => {
    await expect(get({ user })).rejects.toMatchObject({ code: 'CREDENTIALS', message: expect.stringMatching(message) });
  });

  test('blames a plugin that waits, not the API server', async () => {
    await expect(get({ user: pluginUser('sleep 2') }, { timeoutMs: 500 })).rejects.toThrow('sh is still running');
  });

  test.skipIf(lacks('linux', 'script'))("shows a plugin's prompt, and gives it the terminal's answer", async () => {
    const script = `printf 'Code: ' >&2; read code; test "$code" = 1234 && ${adminCredential()}`;
    const kubeconfig = kubeconfigWith(plane, { user: pluginUser(script, { interactiveMode: 'Always' }) });
    const serve = `exec '${process.execPath}' '${PORTLIGHT}' serve --port 0 --kubeconfig ${kubeconfig} --data-dir ${plane.folder}/data`;
    const terminal = startProgram(tool('script'), ['-qec', serve, '/dev/null'], { stdio: 'pipe' });
    onTestFinished(() => terminal.kill());
    await terminal.untilOutput(/Code: /);
    terminal.child.stdin.write('1234\n');
    // Only a request that was let in can learn this.
    expect(await terminal.untilOutput(/CRD is not installed/)).toBeTruthy();
  });

  test('impersonates a user with their groups', async () => {
    const user = {
      token: plane.adminToken,
      as: 'zoë',
      'as-groups': ['a', 'b'],
      'as-user-extra': { 'x.io/team': ['c'] },
    };
    const client = connect({ kubeconfig: kubeconfigWith(plane, { user }) });
    const { status } = await client.request('POST', '/apis/authentication.k8s.io/v1/selfsubjectreviews', { body: {} });
    const groups = ['a', 'b', 'system:authenticated'];
    expect(status.userInfo).toEqual({ username: 'zoë', groups, extra: { 'x.io/team': ['c'] } });
  });

  test('takes the token of an auth-provider', async () => {
    const config = { 'access-token': plane.adminToken, expiry: '2999-01-01T00:00:00Z' };
    expect(await get({ user: { 'auth-provider': { name: 'gcp', config } } })).toMatchObject(found);
  });

  test("goes through HTTPS_PROXY on one connection, and still checks the server's certificate", async () => {
    const proxy = await startHttpProxy(plane.port);
    vi.stubEnv('HTTPS_PROXY', `http://me:secret@${proxy.host}`);
    for (const name of ['NO_PROXY', 'no_proxy']) vi.stubEnv(name, '');
    const client = connect({ kubeconfig: plane.kubeconfig, apiServer: 'kubernetes.default.svc' });
    for (let round = 0; round < 2; round++) expect(await client.request('GET', PATH)).toMatchObject(found);
    await expect(get({ cluster: { server: 'https://[2001:db8::1]:6443' } })).rejects.toMatchObject({
      code: 'ERR_TLS_CERT_ALTNAME_INVALID',
    });
    expect(proxy.targets).toEqual(['kubernetes.default.svc:443', '[2001:db8::1]:6443']);
  });

  test('goes through proxy-url, and tells its faults from those of the API server', async () => {
    const [http, socks] = await Promise.all([startHttpProxy(plane.port), startSocksProxy(plane.port)]);
    const through = (url, server = plane.server) => get({ cluster: { 'proxy-url': url, server } });
    expect(await through(`http://me:secret@${http.host}`)).toMatchObject(found);
    expect(await through(`socks5://${socks.host}`, 'https://kubernetes.default.svc')).toMatchObject(found);
    expect([http.targets, socks.targets]).toEqual([[`127.0.0.1:${plane.port}`], ['kubernetes.default.svc']]);
    await expect(through(`http://${http.host}`)).rejects.toThrow(`the proxy at ${http.host} answered 403 Forbidden`);
    await expect(through(`http://127.0.0.1:${await freePort()}`)).rejects.toThrow(/proxy at .* cannot be reached/);
  });

  test('keeps its connection, gives up on one that forwards nothing, and opens another', async () => {
    const relay = await startRelay(plane.port);
    onTestFinished(() => relay.stop());
    const client = connect({ kubeconfig: plane.kubeconfig, apiServer: `127.0.0.1:${relay.port}` });
    await client.request('GET', PATH);
    // Only the connection that is open now stays dead.
    relay.stall();
    relay.restore();
    await expect(client.request('GET', PATH, { timeoutMs: 1000 })).rejects.toMatchObject({ code: 'ETIMEDOUT' });
    expect(await client.request('GET', PATH)).toMatchObject(found);
  });
});
