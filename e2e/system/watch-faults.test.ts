import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { NAMESPACE, startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { startRelay } from '@/e2e/lab/relay';
import { waitFor } from '@/e2e/lab/wait';
import { SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import { healthyFleet, observe, serve } from './watch-fleet.fixture';
import { nodeObject, tableObject, VIEWER_RULES } from './watch-objects.fixture';
import { startProxy } from './watch-proxy.fixture';
import { throttle } from './watch-throttle.fixture';

describe.skipIf(lacks('control-plane'))("the server on the cluster's bad day", () => {
  let plane;
  let fleet;
  let relay;
  beforeAll(async () => {
    plane = await startControlPlane();
    relay = await startRelay(plane.port);
    fleet = healthyFleet(plane);
    await Promise.all(['a', 'b', 'c'].map((name) => fleet.add(name)));
  });
  afterAll(async () => {
    await Promise.all([fleet?.stop(), relay?.stop()]);
    await plane?.stop();
  });

  const throughRelay = () => plane.writeKubeconfig({ server: `https://127.0.0.1:${relay.port}` });

  async function watching(kubeconfig, ...flags) {
    const view = observe(await serve(kubeconfig, ...flags));
    await view.expectRecovery(plane);
    return view;
  }

  /** Until the data is older than agents may be silent. */
  const outlast = (view, { dataAt }, silentAfterMs) =>
    waitFor(
      'the data to age',
      async () => Date.parse((await view.get('/matrix')).asOf) - Date.parse(dataAt) > silentAfterMs + 2000,
    );

  it('blames a killed API server, not the agents, and recovers when it restarts', async () => {
    const { token } = await plane.serviceAccount('viewer', VIEWER_RULES);
    const view = await watching(plane.writeKubeconfig({ token }), '--silent-after', '10s');
    await plane.killApiServer();
    const lost = await view.until('lost');
    expect(lost.problems).toEqual([{ cause: 'unreachable', message: expect.stringContaining(plane.server) }]);
    await outlast(view, lost, 10_000);
    await plane.restartApiServer();
    await plane.api.apply(tableObject('a', [8001]));
    await view.expectRecovery(plane);
  });

  it('finds what was added, changed and removed when its version is 410 Gone', async () => {
    await fleet.add('leaves');
    const view = await watching(throughRelay());
    const { resourceVersion } = (await plane.api.get(SOCKET_TABLES_PATH)).metadata;
    relay.cut();
    await view.until('lost');
    await Promise.all([fleet.remove('leaves'), fleet.add('joins'), plane.api.apply(tableObject('a', [8002]))]);
    // A restarted API server remembers no earlier version.
    await plane.restartApiServer();
    const watch = `${SOCKET_TABLES_PATH}?watch=true&timeoutSeconds=1&resourceVersion=${resourceVersion}`;
    expect((await waitFor('the watch cache', () => plane.api.get(watch))).object.code).toBe(410);
    relay.restore();
    await view.expectRecovery(plane);
  });

  it('notices a connection that stays open and forwards nothing, before agents seem silent', async () => {
    const view = await watching(throughRelay(), '--silent-after', '25s');
    relay.stall();
    await plane.api.apply(tableObject('a', [8003]));
    const lost = await view.until('lost');
    expect(lost.problems[0].message).toMatch(/does not answer/);
    await outlast(view, lost, 25_000);
    relay.restore();
    await view.expectRecovery(plane);
  });

  it('waits as long as a 429 asks', async () => {
    const proxy = await startProxy(plane);
    const { token } = await plane.serviceAccount('throttled', VIEWER_RULES);
    const view = await watching(plane.writeKubeconfig({ server: proxy.url, token }));
    const release = await throttle(plane, 'throttled', token);
    proxy.dropConnections();
    await view.until('lost', 'throttled');
    await plane.api.apply(tableObject('a', [8004]));
    await release();
    await view.expectRecovery(plane);

    const requests = proxy.requests.filter(({ path }) => path.startsWith(SOCKET_TABLES_PATH));
    const spareMs = requests.flatMap(({ status, at, retryAfter }, index) =>
      status === 429 ? requests[index + 1].at - at - retryAfter * 1000 : [],
    );
    expect(spareMs).not.toEqual([]);
    expect(Math.min(...spareMs)).toBeGreaterThanOrEqual(0);
  });

  it('takes up a rotated token', async () => {
    const [first, second] = await Promise.all(
      ['first', 'second'].map((name) => plane.serviceAccount(name, VIEWER_RULES)),
    );
    const tokenFile = join(plane.folder, 'token');
    writeFileSync(tokenFile, first.token);
    const kubeconfig = plane.writeKubeconfig();
    const config = parse(readFileSync(kubeconfig, 'utf8'));
    config.users[0].user = { tokenFile };
    writeFileSync(kubeconfig, stringify(config));
    const view = await watching(kubeconfig);

    await plane.api.delete(`/api/v1/namespaces/${NAMESPACE}/serviceaccounts/first`);
    expect((await view.until('lost', 'credentials')).problems[0].message).toMatch(/expired or were revoked/);
    await plane.api.apply(tableObject('a', [8005]));
    writeFileSync(tokenFile, second.token);
    await view.expectRecovery(plane);
  });

  it("calls no dead agent's node live, nor its ports free, without Leases", async () => {
    const rules = VIEWER_RULES.filter(({ resources }) => !resources.includes('leases'));
    const { token } = await plane.serviceAccount('no-leases', rules);
    const view = observe(await serve(plane.writeKubeconfig({ token }), '--silent-after', '1s'));
    await view.until('degraded', 'forbidden');
    await expect.poll(async () => (await view.get('/ports/tcp/7')).free, { timeout: 60_000 }).toEqual([]);
    expect((await view.nodes()).a.sight).toBe('unconfirmed');
    expect((await view.get('/findings?state=all')).findings).toEqual([]);
  });

  it('follows a node that is deleted and recreated', async () => {
    const view = await watching(plane.kubeconfig);
    const nodeB = () => view.get('/nodes/b');
    await plane.api.delete(nodeObject('b'));
    await waitFor('the table without its Node', async () => (await nodeB()).node.leaving);
    await fleet.add('b', [8006]);
    await view.expectRecovery(plane);

    await fleet.remove('b');
    await waitFor('the node to go', async () => !(await view.nodes()).b);
    const { uid } = (await plane.api.apply(nodeObject('b'))).metadata;
    await waitFor('the new node', async () => (await nodeB()).node.uid === uid);
    expect((await view.nodes()).b).toEqual({ sight: 'no-agent', ports: [] });
    await fleet.add('b', [8007]);
    await view.expectRecovery(plane);
  });

  it('says how to install a missing CRD, and follows its installation and removal', async () => {
    const removeCrd = () =>
      plane.api.delete('/apis/apiextensions.k8s.io/v1/customresourcedefinitions/sockettables.portlight.dev');
    const names = (await plane.api.get(SOCKET_TABLES_PATH)).items.map(({ metadata }) => metadata.name);
    const withoutAgents = Object.fromEntries(names.map((name) => [name, { sight: 'no-agent', ports: [] }]));
    await removeCrd();
    await waitFor('the CRD to go', () =>
      plane.api.get(SOCKET_TABLES_PATH).then(
        () => false,
        ({ status }) => status === 404,
      ),
    );

    const view = observe(await serve(plane.kubeconfig));
    expect((await view.until('degraded')).problems).toEqual([
      {
        cause: 'missing-crd',
        resource: 'sockettables',
        message: expect.stringContaining('helm install portlight deploy/chart'),
      },
    ]);
    await expect.poll(view.nodes, { timeout: 60_000 }).toEqual(withoutAgents);

    await plane.installCrd();
    await Promise.all(names.map((name) => plane.api.apply(tableObject(name))));
    await view.expectRecovery(plane);

    await removeCrd();
    await view.until('degraded', 'missing-crd');
    await expect.poll(view.nodes, { timeout: 60_000 }).toEqual(withoutAgents);
  });
});
