import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { NODE_API_SERVER } from '@/e2e/lab/bridge';
import { startLab } from '@/e2e/lab/lab';
import { lacks } from '@/e2e/lab/needs';
import { PORTLIGHT } from '@/e2e/lab/root';
import { startServer } from '@/e2e/lab/serve';
import { createToken } from '@/e2e/lab/service-account';
import { waitFor } from '@/e2e/lab/wait';
import { SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import { apply, CATALOG, kubectl, OIDC, render, template } from './chart.fixture';
import { kubeconfigWith } from './kubeconfig.fixture';

const VALUES = {
  catalog: CATALOG,
  clusterName: 'prod',
  'agent.allowNodeCredentials': true,
  'agent.allowTokenRenewal': true,
};
const KUBELET = { name: 'system:node:b', token: randomUUID(), groups: ['system:nodes'] };
const GROUPS = Array.from({ length: 600 }, () => randomUUID());
const IN_MANY_GROUPS = { name: 'on-call', token: randomUUID(), groups: GROUPS };

describe.skipIf(lacks('nodes', 'helm', 'kubectl'))("the real programs, with the chart's flags and accounts", () => {
  let lab, chart, catalogFile;

  beforeAll(async () => {
    // The limit on a token's life is that of EKS.
    const flags = ['--enable-admission-plugins=NodeRestriction', '--service-account-max-token-expiration=24h'];
    lab = await startLab({ crd: false, users: [KUBELET, IN_MANY_GROUPS], flags });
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

  const nodeToken = (name, more = {}) =>
    tokenOf('portlight-agent', { boundObjectRef: { apiVersion: 'v1', kind: 'Node', name }, ...more });

  test("in a pod, the agent reaches an API server whose certificate has only the Service's name", async () => {
    const node = await lab.addNode('in-pod', { hosts: '10.42.0.2 api.internal.test\n' });
    await lab.bridge.ip('address add 10.42.0.2/16 dev br0');
    const account = '/run/secrets/kubernetes.io/serviceaccount';
    await node.run(['mkdir', '-p', account]);
    await node.write(`${account}/token`, await nodeToken(node.name));
    await node.write(`${account}/ca.crt`, readFileSync(lab.plane.certificateFile, 'utf8'));
    for (const host of ['10.42.0.2', 'api.internal.test']) {
      const flags = [`--api-server=https://${host}:6443`, `--node-name=${node.name}`, '--heartbeat=1s'];
      const inPod = await node.start([process.execPath, PORTLIGHT, 'agent', ...flags]);
      await inPod.untilOutput(/"msg":"publishing"/);
      await inPod.kill();
      const withKubeconfig = await node.startAgent(flags);
      expect(await withKubeconfig.untilOutput(/does not match certificate/)).toBeTruthy();
      await withKubeconfig.kill();
    }
  });

  test('outside a pod, the agent renews its token for as long as the API server allows', async () => {
    const node = await lab.addNode('renewing');
    const tokenFile = join(lab.plane.folder, 'renewing-token');
    writeFileSync(tokenFile, `${await nodeToken(node.name, { expirationSeconds: 600 })}\n`);
    const kubeconfig = kubeconfigWith(lab.plane, { cluster: { server: NODE_API_SERVER }, user: { tokenFile } });
    // The second run has only the token that the first one wrote.
    for (let round = 0; round < 2; round++) {
      const agent = await node.startAgent(['--kubeconfig', kubeconfig], { env: { PORTLIGHT_RENEW_TOKEN: 'true' } });
      await Promise.all([agent.untilOutput(/renewed the token/), agent.untilOutput(/"msg":"publishing"/)]);
      await agent.kill();
    }
    const claims = JSON.parse(Buffer.from(readFileSync(tokenFile, 'utf8').split('.')[1], 'base64url').toString());
    expect([claims.exp - claims.iat, claims['kubernetes.io'].node.name]).toEqual([24 * 3600, 'renewing']);
  });

  test('a user in 600 groups signs in, with a small cookie', async () => {
    const binding = ['clusterrolebinding', 'on-call', '--clusterrole=portlight-viewer', `--group=${GROUPS[437]}`];
    await kubectl(lab.plane, 'create', ...binding);
    const { url } = await serve(chart.server);
    const body = new URLSearchParams({ token: IN_MANY_GROUPS.token });
    const reply = await fetch(`${url}/auth/sign-in`, { method: 'POST', body, redirect: 'manual' });
    expect(reply.status).toBe(303);
    const [cookie] = reply.headers.get('set-cookie').split(';');
    expect(cookie.length).toBeLessThan(2500);
    for (let round = 0; round < 2; round++)
      expect((await fetch(`${url}/api/v1/clusters`, { headers: { cookie } })).status).toBe(200);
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
    expect((await ask([...GROUPS, 'sre'].join())).status).toBe(200);
  });
});
