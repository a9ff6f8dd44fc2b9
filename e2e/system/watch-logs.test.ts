import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { freePort } from '@/e2e/lab/ports';
import { waitFor } from '@/e2e/lab/wait';
import { nodeObject, podObject, VIEWER_RULES } from './watch-objects.fixture';
import { follow } from './watch-source.fixture';

const IN_USE = 'listen tcp 0.0.0.0:10256: bind: address already in use';
const PREVIOUS = [
  '2026-03-02T09:30:00.000000001Z starting with password=hunter2',
  `2026-03-02T09:30:01.000000001Z token=hunter2 err="${IN_USE}"`,
];
const CURRENT = [...PREVIOUS, `2026-03-02T09:31:00.000000001Z err="${IN_USE}"`];

describe.skipIf(lacks('control-plane'))('reading logs through a real API server', () => {
  let plane;
  let kubelet;
  const asked = [];

  async function addNode(name, port) {
    const status = {
      addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
      daemonEndpoints: { kubeletEndpoint: { Port: port } },
    };
    await plane.api.apply({ ...nodeObject(name), status });
  }

  function readLogs(kubeconfig, suspects) {
    const podsOf = (node) => Object.values(follower.values('pod')).filter((pod) => pod.node === node);
    const logs = {
      namespaces: ['kube-system'],
      suspects: () => suspects.map((node) => ({ node, pods: podsOf(node) })),
      rereadMs: 0,
    };
    const follower = follow(kubeconfig, { logs });
    return follower;
  }

  beforeAll(async () => {
    plane = await startControlPlane();
    // The API server fetches logs from a node's kubelet, for which this stands in.
    const tls = { cert: readFileSync(plane.certificateFile), key: readFileSync(join(plane.folder, 'apiserver.key')) };
    kubelet = createServer(tls, (request, response) => {
      const url = new URL(request.url, 'https://kubelet');
      asked.push(url);
      response.end((url.searchParams.has('previous') ? PREVIOUS : CURRENT).join('\n'));
    }).listen(0, '127.0.0.1');
    await once(kubelet, 'listening');

    await Promise.all([
      ...['a', 'healthy'].map((name) => addNode(name, kubelet.address().port)),
      addNode('down', await freePort()),
    ]);
    const crashing = { name: 'main', image: 'app', imageID: '', ready: false, restartCount: 3, state: { running: {} } };
    const forwarded = [{ name: 'main', image: 'app', ports: [{ containerPort: 80, hostPort: 80 }] }];
    const onHost = (name, nodeName, namespace = 'kube-system') =>
      podObject(name, { nodeName, hostNetwork: true }, namespace);
    const pods = [
      { ...onHost('proxy', 'a'), status: { containerStatuses: [crashing] } },
      onHost('other-namespace', 'a', 'default'),
      onHost('other-node', 'healthy'),
      onHost('unreadable', 'down'),
      podObject('own-network', { nodeName: 'a', containers: forwarded }, 'kube-system'),
    ];
    await Promise.all(pods.map((pod) => plane.api.apply(pod)));
  });

  afterAll(() => {
    kubelet?.close();
    return plane?.stop();
  });

  it("keeps only the bind errors in a bounded tail of a suspect's host-network pods, while it is one", async () => {
    const suspects = ['a'];
    const follower = readLogs(plane.kubeconfig, suspects);
    expect(await waitFor('the errors', () => follower.values('log').a)).toEqual([
      {
        protocol: 'tcp',
        address: '0.0.0.0',
        port: 10256,
        cause: 'address-in-use',
        source: 'log',
        message: IN_USE,
        count: 2,
        pod: { namespace: 'kube-system', name: 'proxy' },
        lastAt: '2026-03-02T09:31:00.000Z',
      },
    ]);
    expect(new Set(asked.map(({ pathname }) => pathname))).toEqual(new Set(['/containerLogs/kube-system/proxy/main']));
    const limits = { tailLines: '200', limitBytes: '262144', timestamps: 'true' };
    expect(asked.slice(0, 2).map(({ searchParams }) => Object.fromEntries(searchParams))).toEqual([
      { ...limits, previous: 'true' },
      limits,
    ]);

    await waitFor('another reading', () => asked.length >= 4);
    suspects.pop();
    await waitFor('the errors to go', () => !follower.values('log').a);
    expect(follower.changes.filter(({ kind }) => kind === 'log')).toHaveLength(2);
  });

  it('shows a missing permission and a kubelet that is down as problems', async () => {
    const account = await plane.serviceAccount('viewer', VIEWER_RULES);
    const suspects = ['down'];
    const follower = readLogs(plane.writeKubeconfig({ token: account.token }), suspects);
    expect((await follower.until('degraded')).problems).toEqual([
      {
        cause: 'forbidden',
        resource: 'pods/log',
        message: expect.stringContaining('may not get pods/log in the namespace kube-system'),
      },
    ]);

    await account.grant([...VIEWER_RULES, { apiGroups: [''], resources: ['pods/log'], verbs: ['get'] }]);
    const problem = () => follower.connections.at(-1).problems[0];
    await waitFor('the next failure', () => problem().cause === 'error');
    expect(problem().message).toMatch(/logs of kube-system\/unreadable: .*refused.*kubelet on down/);

    suspects.pop();
    await follower.until('connected');
  });
});
