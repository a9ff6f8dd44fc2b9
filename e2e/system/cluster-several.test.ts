import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { mergeKubeconfigs } from '@/e2e/lab/kubeconfigs';
import { lacks } from '@/e2e/lab/needs';
import { startRelay } from '@/e2e/lab/relay';
import { createToken } from '@/e2e/lab/service-account';
import { waitFor } from '@/e2e/lab/wait';
import { apply, kubectl, template } from './chart.fixture';
import { healthyFleet, observe, serve } from './watch-fleet.fixture';
import { nodeObject, tableObject, VIEWER_RULES } from './watch-objects.fixture';
import { startProxy } from './watch-proxy.fixture';
import { follow } from './watch-source.fixture';

const ARN = 'arn:aws:eks:eu-west-1:111122223333:cluster/shop';

describe.skipIf(lacks('control-plane'))('two real clusters', () => {
  let shop;
  let staging;
  let fleets = [];
  beforeAll(async () => {
    [shop, staging] = await Promise.all([startControlPlane(), startControlPlane()]);
    fleets = [shop, staging].map(healthyFleet);
    await Promise.all([fleets[0].add('shop-1'), fleets[1].add('staging-1')]);
  });
  afterAll(async () => {
    await Promise.all(fleets.map((fleet) => fleet.stop()));
    await Promise.all([shop?.stop(), staging?.stop()]);
  });

  /** Follows one cluster, and then finds the other at its address. */
  async function swapBehindProxy(tokens = []) {
    const proxy = await startProxy(shop);
    proxy.token = tokens[0] ?? shop.adminToken;
    const follower = follow(shop.writeKubeconfig({ server: proxy.url }));
    await follower.until('connected');
    proxy.target = undefined;
    proxy.dropConnections();
    await follower.until('lost');
    Object.assign(proxy, { target: staging, token: tokens[1] ?? staging.adminToken });
    await follower.until('connected');
    return follower;
  }

  it('starts afresh when another cluster takes the address', async () => {
    const follower = await swapBehindProxy();
    expect(Object.keys(follower.values('node'))).toEqual(['staging-1']);
    expect(new Set(follower.identities).size).toBe(2);
  });

  it('lists again when versions have gone back, as after a restore of etcd', async () => {
    for (let write = 0; write < 300; write++)
      await shop.api.patch(nodeObject('shop-1'), { metadata: { labels: { write: `${write}` } } });
    // Without the right to read kube-system, the two clusters pass for one.
    const accounts = await Promise.all(
      [shop, staging].map((plane) => plane.serviceAccount('viewer', VIEWER_RULES.slice(0, 3))),
    );
    const follower = await swapBehindProxy(accounts.map(({ token }) => token));
    expect(Object.keys(follower.values('node'))).toEqual(['staging-1']);
    expect(follower.identities).toHaveLength(1);
  });

  it.skipIf(lacks('helm', 'kubectl'))(
    "gives each cluster's roles by its own RBAC, whatever becomes of the other",
    async () => {
      const manifest = await template({ 'server.enabled': false });
      const tokens = await Promise.all(
        [shop, staging].map(async (plane) => {
          await apply(plane, manifest, '--server-side', '--force-conflicts');
          const { token: editor } = await plane.serviceAccount('on-call', []);
          await kubectl(
            plane,
            'create',
            'clusterrolebinding',
            'on-call',
            '--clusterrole=portlight-editor',
            '--serviceaccount=portlight:on-call',
          );
          const [server, viewer] = await Promise.all(
            ['server', 'viewer'].map((account) => createToken(plane.api, 'portlight', `portlight-${account}`)),
          );
          return { server, viewer, editor };
        }),
      );
      const relay = await startRelay(shop.port);
      onTestFinished(() => relay.stop());
      const writeCentral = (stagingToken) =>
        mergeKubeconfigs(
          join(shop.folder, 'central'),
          shop.writeKubeconfig({ context: 'shop', token: tokens[0].server, server: `https://127.0.0.1:${relay.port}` }),
          staging.writeKubeconfig({ context: 'staging', token: stagingToken }),
        );
      const url = await serve(writeCentral('expired'), '--all-contexts', '--auth', 'token', '--rbac-roles');

      const bearer = (token, cluster?) => ({ authorization: `Bearer ${token}`, 'portlight-cluster': cluster ?? '' });
      async function ask(headers, path, body?) {
        const post = body && { method: 'POST', body: JSON.stringify(body) };
        const response = await fetch(`${url}/api/v1${path}`, {
          ...post,
          headers: { ...headers, 'content-type': 'application/json' },
        });
        return { status: response.status, ...(await response.json()) };
      }
      async function signIn(token, cluster) {
        const body = new URLSearchParams({ token, cluster });
        const { headers } = await fetch(`${url}/auth/sign-in`, { method: 'POST', body, redirect: 'manual' });
        return { cookie: headers.getSetCookie()[0].split(';')[0] };
      }
      const untilConnected = (token, name) =>
        waitFor(name, async () => (await ask(bearer(token), `/clusters/${name}`)).connection?.state === 'connected');
      const silence = { matchers: [{ name: 'port', value: '80' }], reason: 'Known', duration: '1h' };

      // The server's credential for staging has expired.
      await untilConnected(tokens[0].viewer, 'shop');
      expect((await ask(bearer(tokens[1].viewer), '/clusters/staging')).status).toBe(503);
      const shopViewer = await signIn(tokens[0].viewer, '*');
      writeCentral(tokens[1].server);
      await untilConnected(tokens[1].viewer, 'staging');

      expect(await ask(shopViewer, '/session')).toMatchObject({ role: 'viewer', roles: { shop: 'viewer' } });
      expect((await ask(shopViewer, '/clusters')).clusters).toMatchObject([
        { name: 'shop', connection: { problems: [] } },
      ]);
      expect((await ask(shopViewer, '/clusters/shop/silences', silence)).status).toBe(403);
      expect((await ask(shopViewer, '/clusters/staging/ports?format=csv')).status).toBe(403);
      expect((await ask(bearer(tokens[0].editor), '/clusters/staging')).status).toBe(401);
      expect((await ask(bearer(tokens[1].editor, 'staging'), '/clusters/shop')).status).toBe(403);

      // The first context hangs.
      relay.stall();
      const stagingEditor = await signIn(tokens[1].editor, '*');
      const { id } = await ask(stagingEditor, '/clusters/staging/silences', silence);
      await fetch(`${url}/api/v1/clusters/staging/silences/${id}`, {
        method: 'DELETE',
        headers: bearer(tokens[1].editor),
      });
      const user = 'system:serviceaccount:portlight:on-call (staging)';
      expect((await ask(bearer(tokens[1].viewer, 'staging'), '/actions')).actions).toMatchObject(
        ['lifted', 'silenced'].map((verb) => ({ verb, user, reason: 'Known', object: { title: 'port="80"' } })),
      );
      expect((await ask(stagingEditor, '/search?q=-1')).results.map(({ label }) => label)).toEqual(['staging-1']);
      expect(await ask(shopViewer, '/actions')).toEqual({ status: 200, actions: [] });
    },
  );

  it('keeps serving one, under a context named like an EKS ARN, while the other is stopped', async () => {
    const paths = [shop.writeKubeconfig({ context: ARN }), staging.writeKubeconfig({ context: 'staging' })];
    const kubeconfig = mergeKubeconfigs(join(shop.folder, 'both'), ...paths);
    const url = await serve(kubeconfig, '--all-contexts');

    const { clusters } = await (await fetch(`${url}/api/v1/clusters`)).json();
    const { name } = clusters.find(({ title }) => title === ARN);
    expect(name).toBe(encodeURIComponent(name));
    const [shopView, stagingView] = [observe(url, name), observe(url, 'staging')];
    await Promise.all([shopView.expectRecovery(shop), stagingView.expectRecovery(staging)]);

    await staging.killApiServer();
    expect((await stagingView.until('lost')).problems[0].message).toContain(staging.server);
    await shop.api.apply(tableObject('shop-1', [8080]));
    await shopView.expectRecovery(shop);
    expect((await fetch(`${url}/clusters/${name}`)).status).toBe(200);
    expect(Object.keys(await stagingView.nodes())).toEqual(['staging-1']);

    // A server that starts meanwhile does not wait for the stopped cluster.
    const later = await serve(kubeconfig, '--all-contexts');
    await waitFor('readiness', async () => (await fetch(`${later}/readyz`)).ok);
    await observe(later, name).expectRecovery(shop);
  });
});
