import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { startRelay } from '@/e2e/lab/relay';
import { KubeClient } from '@/lib/kube/client';

const PATH = '/api/v1/namespaces/default';
const found = { metadata: { name: 'default' } };

describe.skipIf(lacks('control-plane'))('KubeClient', () => {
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

  test('takes a token from a credential plugin, and names a plugin that fails', async () => {
    const withPlugin = (script) => {
      const kubeconfig = plane.writeKubeconfig({ token: 'plugin' });
      rewrite(kubeconfig, 'token: plugin', `exec: ${JSON.stringify({ command: 'sh', args: ['-c', script] })}`);
      return connect({ kubeconfig }).request('GET', PATH);
    };
    expect(await withPlugin(`echo '{"status":{"token":"${plane.adminToken}"}}'`)).toMatchObject(found);
    await expect(withPlugin('echo expired >&2; exit 1')).rejects.toMatchObject({
      code: 'CREDENTIALS',
      message: 'Cannot load credentials: expired',
    });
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
