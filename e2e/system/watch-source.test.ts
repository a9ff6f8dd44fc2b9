import { readFileSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { freePort } from '@/e2e/lab/ports';
import { waitFor } from '@/e2e/lab/wait';
import { SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import { leaseObject, nodeObject, podObject, tableObject, VIEWER_RULES } from './watch-objects.fixture';
import { startProxy } from './watch-proxy.fixture';
import { follow } from './watch-source.fixture';

describe.skipIf(lacks('control-plane'))('watching a real API server', () => {
  const names = Array.from({ length: 260 }, (_, index) => `paged-${index}`);
  let plane;
  beforeAll(async () => {
    plane = await startControlPlane();
    await Promise.all(names.map((name) => plane.api.request('POST', SOCKET_TABLES_PATH, tableObject(name))));
  });
  afterAll(() => plane?.stop());

  const states = (follower) => follower.connections.map(({ state }) => state);

  it('lists in pages, identifies the cluster, and renews its watches without a change of state', async () => {
    const proxy = await startProxy(plane);
    const follower = follow(plane.writeKubeconfig({ server: proxy.url }));
    await follower.until('connected');
    expect(Object.keys(follower.values('table')).sort()).toEqual(names.sort());
    expect(follower.identities).toEqual([(await plane.api.get('/api/v1/namespaces/kube-system')).metadata.uid]);

    const requests = (pattern) => proxy.requests.filter(({ path }) => pattern.test(path));
    await waitFor('renewals', () => requests(/sockettables\?watch/).length > 3);
    expect(requests(/sockettables\?limit/)).toHaveLength(2);
    expect(states(follower)).toEqual(['connecting', 'connected']);
  });

  it('goes on with a list from the page at which an outage cut it', async () => {
    const proxy = await startProxy(plane);
    proxy.stallNext = /sockettables.*continue=/;
    const follower = follow(plane.writeKubeconfig({ server: proxy.url }));
    await waitFor('the first page', () => !proxy.stallNext && Object.keys(follower.values('table')).length === 250);
    proxy.target = undefined;
    proxy.dropConnections();
    await follower.until('lost');
    proxy.target = plane;
    await follower.until('connected');
    expect(Object.keys(follower.values('table')).sort()).toEqual(names.sort());
    expect(proxy.requests.filter(({ path }) => path.endsWith('sockettables?limit=250'))).toHaveLength(1);
  });

  it('follows every resource, also past a sink that throws', async () => {
    const follower = follow(plane.kubeconfig);
    await follower.until('connected');
    const apply = follower.apply.bind(follower);
    follower.apply = (change) => {
      if (change.key === 'poison') throw new Error('refused');
      apply(change);
    };
    const [onHost, ordinary] = [podObject('on-host', { hostNetwork: true }), podObject('ordinary', {})];
    const metadata = { name: 'a', namespace: 'default' };
    const service = { apiVersion: 'v1', kind: 'Service', metadata, spec: { type: 'NodePort', ports: [{ port: 80 }] } };
    const event = {
      apiVersion: 'v1',
      kind: 'Event',
      metadata,
      involvedObject: { kind: 'Node', name: 'a' },
      reason: 'Rebooted',
    };
    const malformed = { ...tableObject('a'), spec: { listeners: 'many' } };
    for (const object of [
      nodeObject('poison'),
      nodeObject('a'),
      leaseObject('a'),
      malformed,
      ordinary,
      onHost,
      service,
      event,
    ]) {
      await plane.api.apply(object);
    }
    const keys = () =>
      ['node', 'lease', 'pod', 'service', 'event'].flatMap((kind) => Object.keys(follower.values(kind)));
    await waitFor('all of them', () => keys().length >= 5 && follower.values('table').a);
    expect(keys()).toEqual(['a', 'a', 'default/on-host', 'default/a', 'default/a']);
    expect(follower.values('table').a.malformed).toMatch(/listeners/);
    expect(follower.values('lease').a.writtenAt).toBeGreaterThan(0);
    expect(follower.errors).toEqual([new Error('refused')]);

    await plane.api.apply({ ...onHost, status: { phase: 'Succeeded' } });
    await plane.api.patch(service, { spec: { type: 'ClusterIP', ports: [{ port: 80 }] } });
    await plane.api.delete(nodeObject('a'));
    await waitFor('the removals', () => keys().length === 2);
    expect(keys()).toEqual(['a', 'default/a']);
  });

  it('redoes a single stalled watch from where it was', async () => {
    const proxy = await startProxy(plane);
    const follower = follow(plane.writeKubeconfig({ server: proxy.url }));
    await follower.until('connected');
    proxy.stallNext = /leases\?watch/;
    await waitFor('the stall', () => !proxy.stallNext);
    await plane.api.apply(leaseObject('during-stall'));
    await waitFor('the Lease', () => follower.values('lease')['during-stall']);
    expect(proxy.requests.filter(({ path }) => /leases\?limit/.test(path))).toHaveLength(1);
    expect(states(follower)).toEqual(['connecting', 'connected']);
  });

  it("reads the DaemonSets that use the host's network, and does without them where it may not", async () => {
    const template = (hostNetwork) => ({
      metadata: { labels: { app: 'x' } },
      spec: { hostNetwork, nodeSelector: { pool: 'web' }, containers: [{ name: 'main', image: 'app' }] },
    });
    for (const [name, hostNetwork] of [
      ['on-host', true],
      ['apart', false],
    ]) {
      const spec = { selector: { matchLabels: { app: 'x' } }, template: template(hostNetwork) };
      await plane.api.request('POST', '/apis/apps/v1/namespaces/default/daemonsets', { metadata: { name }, spec });
    }
    const account = await plane.serviceAccount('released', VIEWER_RULES);
    const [admin, released] = [
      follow(plane.writeKubeconfig()),
      follow(plane.writeKubeconfig({ token: account.token })),
    ];
    await Promise.all([admin.until('connected'), released.until('connected')]);
    expect(released.values('daemonSet')).toEqual({});
    expect(admin.values('daemonSet')).toEqual({
      'default/on-host': {
        namespace: 'default',
        name: 'on-host',
        containers: ['main'],
        placement: { nodeSelector: { pool: 'web' } },
        rollingOut: false,
      },
    });
  });

  it('names each missing permission, and notices when it is granted', async () => {
    const account = await plane.serviceAccount('narrow', [
      { apiGroups: [''], resources: ['nodes', 'services', 'events'], verbs: ['list', 'watch'] },
      { apiGroups: [''], resources: ['pods'], verbs: ['list'] },
      VIEWER_RULES[1],
    ]);
    const follower = follow(plane.writeKubeconfig({ token: account.token }));
    const user = '"system:serviceaccount:portlight:narrow"';
    expect((await follower.until('degraded')).problems).toEqual([
      {
        cause: 'forbidden',
        resource: 'leases',
        message: expect.stringContaining(`${user} may not list leases.coordination.k8s.io in the namespace portlight`),
      },
      {
        cause: 'forbidden',
        resource: 'pods',
        message: expect.stringContaining('may not watch pods across the cluster'),
      },
    ]);
    expect(follower.identities).toEqual([`server:${plane.server}`]);
    await account.grant(VIEWER_RULES);
    await follower.until('connected');
  });

  it.each([
    [
      'nothing listens',
      async ({ cluster }) => (cluster.server = `https://127.0.0.1:${await freePort()}`),
      'unreachable',
      /refuses connections/,
    ],
    [
      'the certificate is unknown',
      ({ cluster }) => delete cluster['certificate-authority-data'],
      'unreachable',
      /^TLS .* certificate authority/,
    ],
    ['the token has expired', (entry) => (entry.user = { token: 'expired' }), 'credentials', /expired/],
    [
      'the credential plugin fails',
      (entry) => (entry.user = { exec: { command: 'sh', args: ['-c', 'echo Your SSO login is over >&2; exit 1'] } }),
      'credentials',
      /Your SSO login is over\. Sign in again/,
    ],
  ])('says so when %s', async (_what, damage, cause, message) => {
    const path = plane.writeKubeconfig();
    const config = parse(readFileSync(path, 'utf8'));
    await damage(Object.assign(config.users[0], { cluster: config.clusters[0].cluster }));
    delete config.users[0].cluster;
    writeFileSync(path, stringify(config));
    expect(await follow(path).until('lost')).toEqual({
      state: 'lost',
      problems: [{ cause, message: expect.stringMatching(message) }],
    });
  });
});
