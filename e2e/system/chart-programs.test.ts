import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startLab } from '@/e2e/lab/lab';
import { lacks } from '@/e2e/lab/needs';
import { PORTLIGHT } from '@/e2e/lab/root';
import { startServer } from '@/e2e/lab/serve';
import { createToken } from '@/e2e/lab/service-account';
import { waitFor } from '@/e2e/lab/wait';
import { SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import { apply, CATALOG, OIDC, render, template } from './chart.fixture';

const VALUES = { catalog: CATALOG, clusterName: 'prod', 'agent.allowNodeCredentials': true };
const KUBELET = { name: 'system:node:b', token: randomUUID(), groups: ['system:nodes'] };

describe.skipIf(lacks('nodes', 'helm', 'kubectl'))("the real programs, with the chart's flags and accounts", () => {
  let lab, chart, catalogFile;

  beforeAll(async () => {
    lab = await startLab({ crd: false, users: [KUBELET], flags: ['--enable-admission-plugins=NodeRestriction'] });
    await apply(lab.plane, await template(VALUES));
    chart = await render(VALUES);
    catalogFile = join(lab.plane.folder, 'catalog.yaml');
    writeFileSync(catalogFile, chart.find('ConfigMap').data['catalog.yaml']);
  });
  afterAll(() => lab?.stop());

  const tokenOf = (account, request = {}) => createToken(lab.plane.api, 'portlight', account, request);

  /** Less what only a pod has: its address, its port and its mounts. */
  const argsOf = ({ spec }) =>
    spec.containers[0].args
      .filter((arg) => !/^--(host|port|data-dir)=/.test(arg))
      .map((arg) => arg.replace('/etc/portlight/catalog.yaml', catalogFile));

  async function serve(pod) {
    const kubeconfig = lab.plane.writeKubeconfig({ token: await tokenOf(pod.spec.serviceAccountName) });
    const server = await startServer({ kubeconfig, flags: argsOf(pod).slice(1) });
    onTestFinished(() => server.stop());
    return server;
  }

  async function runAgent(node, token) {
    // An address where nothing listens, so that only --api-server can lead to the cluster.
    const kubeconfig = lab.plane.writeKubeconfig({ token, server: 'https://127.0.0.1:1' });
    const env = { PORTLIGHT_NODE_NAME: node.name, PORTLIGHT_KUBECONFIG: kubeconfig, PORTLIGHT_HEARTBEAT: '1s' };
    const agent = await node.start([process.execPath, PORTLIGHT, ...argsOf(chart.agent)], { env });
    await agent.untilOutput(/"msg":"publishing"/);
  }

  test('agents publish, the server reads all that it needs, and the viewer alone gets in', async () => {
    const [a, b] = [await lab.addNode('a'), await lab.addNode('b')];
    await a.startStranger({ name: 'relayd', listen: [{ port: 9000 }] });
    const boundObjectRef = { apiVersion: 'v1', kind: 'Node', name: 'a' };
    const agentToken = await tokenOf(chart.agent.spec.serviceAccountName, { boundObjectRef });
    const [server] = await Promise.all([serve(chart.server), runAgent(a, agentToken), runAgent(b, KUBELET.token)]);

    const ask = (path, token) =>
      fetch(`${server.url}/api/v1${path}`, { headers: { authorization: `Bearer ${token}` } });
    const viewer = await tokenOf('portlight-viewer');
    const summary = await waitFor('both nodes to be live', async () => {
      const body = await (await ask('/clusters/prod', viewer)).json();
      return body.sight.live === 2 && body;
    });
    expect(summary.connection).toMatchObject({ state: 'connected', problems: [] });
    const { listeners } = await (await ask('/clusters/prod/nodes/a', viewer)).json();
    expect(listeners).toMatchObject([{ port: 9000, owners: [{ name: 'relayd', component: 'relay' }] }]);
    for (const { name, object } of [a, b]) {
      const { metadata } = await lab.plane.api.get(`${SOCKET_TABLES_PATH}/${name}`);
      expect(metadata.ownerReferences).toMatchObject([{ uid: object.metadata.uid }]);
    }

    for (const token of [agentToken, KUBELET.token]) expect((await ask('/clusters', token)).status).toBe(403);
    const statusAs = (host) =>
      new Promise((resolve) =>
        get(`${server.url}/api/v1/clusters`, { headers: { host } }, (reply) => resolve(reply.resume().statusCode)),
      );
    expect(await statusAs('portlight.portlight.svc')).toBe(401);
    expect(await statusAs('elsewhere.example.com')).toBe(403);
  });

  test('the server takes the flags of OIDC sign-in', async () => {
    const server = await serve((await render(OIDC)).server);
    expect((await fetch(`${server.url}/api/v1/clusters`)).status).toBe(401);
  });

  test('the server takes the flags of proxy sign-in', async () => {
    const values = { 'auth.mode': 'proxy', 'auth.proxy.trusted': ['127.0.0.0/8'], 'auth.allowedGroups': ['sre'] };
    const server = await serve((await render(values)).server);
    const ask = (group) =>
      fetch(`${server.url}/api/v1/clusters`, { headers: { 'x-forwarded-user': 'user', 'x-forwarded-groups': group } });
    expect([(await ask('sre')).status, (await ask('sales')).status]).toEqual([200, 403]);
  });
});
