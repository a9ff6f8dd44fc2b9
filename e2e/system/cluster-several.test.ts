import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { waitFor } from '@/e2e/lab/wait';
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

  it('keeps serving one, under a context named like an EKS ARN, while the other is stopped', async () => {
    const paths = [shop.writeKubeconfig({ context: ARN }), staging.writeKubeconfig({ context: 'staging' })];
    const [merged, other] = paths.map((path) => parse(readFileSync(path, 'utf8')));
    for (const list of ['clusters', 'users', 'contexts']) merged[list].push(...other[list]);
    const kubeconfig = join(shop.folder, 'both');
    writeFileSync(kubeconfig, stringify(merged));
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
