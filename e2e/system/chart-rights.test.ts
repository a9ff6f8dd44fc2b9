import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { AdminClient } from '@/e2e/lab/admin-client';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { createToken } from '@/e2e/lab/service-account';
import { waitFor } from '@/e2e/lab/wait';
import { API_VERSION, leasesPath, SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import { apply, template } from './chart.fixture';

const KUBELET = { name: 'system:node:a', token: randomUUID(), groups: ['system:nodes'] };
const table = (name, spec = {}) => ({ apiVersion: API_VERSION, kind: 'SocketTable', metadata: { name }, spec });
const lease = (name, namespace = 'portlight') => ({
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  metadata: { name, namespace },
  spec: { holderIdentity: randomUUID() },
});

describe.skipIf(lacks('control-plane', 'helm', 'kubectl'))("the chart's rights", () => {
  let plane;
  const as = {};

  beforeAll(async () => {
    plane = await startControlPlane({ crd: false, users: [KUBELET] });
    await apply(plane, await template({ 'agent.allowNodeCredentials': true, 'agent.allowTokenRenewal': true }));
    await plane.api.apply({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'a' } });
    const spec = { nodeName: 'a', serviceAccountName: 'portlight-agent', containers: [{ name: 'agent', image: 'x' }] };
    await plane.api.apply({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a', namespace: 'portlight' }, spec });

    const token = (account, kind?) =>
      createToken(plane.api, 'portlight', `portlight-${account}`, {
        boundObjectRef: kind && { apiVersion: 'v1', kind, name: 'a' },
      });
    const tokens = {
      'pod-bound token': await waitFor('a pod-bound token', () => token('agent', 'Pod')),
      'node-bound token': await waitFor('a node-bound token', () => token('agent', 'Node')),
      'kubelet credential': KUBELET.token,
      unbound: await token('agent'),
      server: await token('server'),
    };
    for (const [name, secret] of Object.entries(tokens))
      as[name] = new AdminClient(plane.server, readFileSync(plane.certificateFile, 'utf8'), secret);

    await waitFor('the CRD', () => plane.api.apply(table('b')));
    await plane.api.apply(lease('b'));
    await waitFor('the policy to take effect', () =>
      as.unbound.apply(table('b')).then(
        () => false,
        (error) => error.message.includes('ValidatingAdmissionPolicy'),
      ),
    );
  });

  afterAll(async () => {
    for (const client of Object.values(as)) client.close();
    await plane?.stop();
  });

  describe.each(['pod-bound token', 'node-bound token', 'kubelet credential'])("node a's %s", (credential) => {
    test('writes its own table and Lease', async () => {
      expect((await as[credential].apply(table('a', { credential }))).spec).toEqual({ credential });
      expect((await as[credential].apply(lease('a'))).metadata.name).toBe('a');
    });

    test("neither changes nor creates another node's", async () => {
      for (const object of [table('b', { listeners: [] }), lease('b'), table('c'), lease('c')])
        await expect(as[credential].apply(object)).rejects.toThrow(/403.*node a may write only its own/);
      const anonymous = { ...table('a'), metadata: { generateName: 'a' } };
      await expect(as[credential].request('POST', SOCKET_TABLES_PATH, anonymous)).rejects.toThrow('403');
      await expect(as[credential].delete(table('b'))).rejects.toThrow('403');
    });

    test('cannot list the tables, which would admit it to the dashboard', async () => {
      await expect(as[credential].get(SOCKET_TABLES_PATH)).rejects.toThrow('403');
    });
  });

  test('a token without a node writes nothing', async () => {
    for (const object of [table('a'), lease('a')])
      await expect(as.unbound.apply(object)).rejects.toThrow(/403.*names no node/);
  });

  test("only a node-bound token is renewed, and only as the same node's", async () => {
    await plane.api.apply({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'b' } });
    const renew = (credential, name?, account = 'portlight-agent') =>
      createToken(as[credential], 'portlight', account, {
        boundObjectRef: name && { apiVersion: 'v1', kind: 'Node', name },
      });
    expect(await renew('node-bound token', 'a')).toMatch(/^ey/);
    await expect(renew('node-bound token', 'b')).rejects.toThrow(/403.*bound to its own Node/);
    await expect(renew('node-bound token')).rejects.toThrow(/403.*bound to its own Node/);
    await expect(renew('unbound', 'a')).rejects.toThrow(/403.*bound to its own Node/);
    await expect(renew('pod-bound token', 'a')).rejects.toThrow(/403.*renewed by kubelet/);
    await expect(renew('node-bound token', 'a', 'portlight-viewer')).rejects.toThrow('403');
  });

  test("an agent cannot renew kubelet's Lease, and kubelet still can", async () => {
    await expect(as['node-bound token'].apply(lease('a', 'kube-node-lease'))).rejects.toThrow('403');
    expect((await as['kubelet credential'].apply(lease('a', 'kube-node-lease'))).kind).toBe('Lease');
  });

  test("the installed CRD keeps a later agent's new fields", async () => {
    const spec = { listeners: [{ port: 22, backlog: 128 }], conntrack: { used: 5 } };
    await as['node-bound token'].apply(table('a', spec));
    expect((await plane.api.get(`${SOCKET_TABLES_PATH}/a`)).spec).toEqual(spec);
  });

  test('the server reads no Secret, log or foreign Lease, and writes nothing', async () => {
    const paths = ['secrets', 'configmaps', 'pods/a/log'].map((path) => `/api/v1/namespaces/portlight/${path}`);
    for (const path of [...paths, leasesPath('kube-system')]) await expect(as.server.get(path)).rejects.toThrow('403');
    for (const object of [table('a'), lease('a')]) await expect(as.server.apply(object)).rejects.toThrow('403');
  });
});
