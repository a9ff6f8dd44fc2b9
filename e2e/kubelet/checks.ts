import assert from 'node:assert/strict';
import { join } from 'node:path';
import { BRIDGE_ADDRESS, NAMESPACE } from '@/e2e/lab/control-plane';
import { run } from '@/e2e/lab/program';
import { ROOT } from '@/e2e/lab/root';
import { createToken } from '@/e2e/lab/service-account';
import { tool } from '@/e2e/lab/tools';
import { waitFor } from '@/e2e/lab/wait';
import { SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import type { NodeView } from '@/lib/model/node-view';
import type { SocketTableSpec } from '@/lib/model/socket-table';
import { NODE, type Cluster } from './cluster';
import { IMAGE } from './images';

const PORT = 8123;
const PATIENCE_MS = 300_000;

type Pod = {
  metadata: { uid: string };
  status: { podIP: string; containerStatuses: { ready: boolean; restartCount: number }[] };
};

const FETCH = `
  const reply = await fetch(process.argv[1], { headers: { authorization: 'Bearer ' + process.argv[2] } });
  if (!reply.ok) throw new Error(reply.status + ' ' + (await reply.text()));
  console.log(await reply.text());`;

function readyPod({ plane }: Cluster, label: string) {
  const path = `/api/v1/pods?labelSelector=${label}`;
  const ready = async () =>
    (await plane.api.get<{ items: Pod[] }>(path)).items.find(({ status }) => status.containerStatuses[0]?.ready);
  return waitFor(`a ready pod with ${label}`, ready, PATIENCE_MS);
}

async function installChart({ plane }: Cluster) {
  // Unlike the agent, the server counts on the Service's address, which nothing here implements.
  const env = [
    { name: 'KUBERNETES_SERVICE_HOST', value: BRIDGE_ADDRESS },
    { name: 'KUBERNETES_SERVICE_PORT', value: '6443' },
  ];
  await run('env', [
    ...[`KUBECACHEDIR=${plane.folder}/cache`, tool('helm'), `--kubeconfig=${plane.kubeconfig}`],
    ...['install', 'portlight', join(ROOT, 'deploy/chart'), `--namespace=${NAMESPACE}`],
    `--set-json=server.extraEnv=${JSON.stringify(env)}`,
  ]);
}

/** It runs as the image's user, so that reading its descriptors takes both of the agent's capabilities. */
function startListener({ plane }: Cluster) {
  const command = ['node', '-e', `require('node:net').createServer().listen(${PORT})`];
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'listener', labels: { app: 'listener' } },
    spec: { hostNetwork: true, containers: [{ name: 'main', image: IMAGE, command }] },
  };
  return waitFor('the default service account', () => plane.api.apply(pod));
}

export async function checkChart(cluster: Cluster) {
  const { plane, node } = cluster;
  await installChart(cluster);
  const listener = await startListener(cluster);

  await readyPod(cluster, 'app.kubernetes.io/component=agent');
  const { table, owner } = await waitFor('the port in the table', async () => {
    const { spec } = await plane.api.get<{ spec: SocketTableSpec }>(`${SOCKET_TABLES_PATH}/${NODE}`);
    const owner = spec.listeners.find(({ port }) => port === PORT)?.owners[0];
    return owner && { table: spec, owner };
  });
  // By default the chart does not grant NET_ADMIN.
  assert.deepEqual(
    table.unread?.map(({ part }) => part),
    ['forwarding'],
  );
  assert.equal(owner.uid, 1000);
  assert.match(owner.cgroup ?? '', new RegExp(`pod${listener.metadata.uid}`));
  assert.deepEqual(
    table.listeners.find(({ port }) => port === 10250)?.owners.map(({ name }) => name),
    ['kubelet'],
  );
  console.log('ok: without kube-proxy, the DaemonSet reports every socket and its owner');

  const server = await readyPod(cluster, 'app.kubernetes.io/component=server');
  const token = await createToken(plane.api, NAMESPACE, 'portlight-viewer');
  const get = (path: string) =>
    node.run([
      process.execPath,
      '--input-type=module',
      '-e',
      FETCH,
      `http://${server.status.podIP}:3000${path}`,
      token,
    ]);
  assert.match(await get('/clusters/in-cluster'), /<title>.*Portlight/);
  assert.equal(JSON.parse(await get('/api/v1/clusters')).history.state, 'recording');
  console.log("ok: the server's pod is ready, serves pages and records history on its volume");

  const pod = await waitFor('the server to name the pod', async () => {
    const { listeners }: NodeView = JSON.parse(await get(`/api/v1/clusters/in-cluster/nodes/${NODE}`));
    return listeners.find(({ port }) => port === PORT)?.owners[0]?.pod;
  });
  assert.deepEqual([pod.namespace, pod.name], ['default', 'listener']);
  console.log(`ok: port ${PORT} is attributed to the pod default/listener`);

  const { items } = await plane.api.get<{ items: Pod[] }>('/api/v1/pods');
  assert.deepEqual(
    items.map(({ status }) => status.containerStatuses[0]?.restartCount),
    [0, 0, 0],
  );
  console.log('ok: no container restarted');
}
