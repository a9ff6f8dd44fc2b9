import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BRIDGE_ADDRESS, startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { run } from '@/e2e/lab/program';
import { tool } from '@/e2e/lab/tools';
import { waitFor } from '@/e2e/lab/wait';
import { apply, CHART, EVERYTHING, kubectl, render, template } from './chart.fixture';

const SLICE = '/apis/discovery.k8s.io/v1/namespaces/default/endpointslices/kubernetes';

describe.skipIf(lacks('control-plane', 'helm', 'kubectl'))('installing the chart', () => {
  let plane;
  beforeAll(async () => {
    plane = await startControlPlane({ crd: false, flags: ['--endpoint-reconciler-type=lease'] });
    await waitFor('the API server to publish its endpoint', () => plane.api.get(SLICE));
  });
  afterAll(() => plane?.stop());

  const helm = (...args) =>
    run('env', [`KUBECACHEDIR=${plane.folder}/cache`, tool('helm'), `--kubeconfig=${plane.kubeconfig}`, ...args]);

  async function installedArgs(resource) {
    const { spec } = await plane.api.get(`/apis/apps/v1/namespaces/ops/${resource}`);
    return spec.template.spec.containers[0].args;
  }

  test('helm installs it with no values, and finds the endpoint again at each upgrade', async () => {
    const notes = await helm('install', 'ports', CHART, '--namespace=ops', '--create-namespace');
    const endpoint = `https://${BRIDGE_ADDRESS}:${plane.port}`;
    expect(await installedArgs('daemonsets/portlight-agent')).toContain(`--api-server=${endpoint}`);
    expect(notes).toContain('kubectl -n ops create token portlight-viewer');
    expect(await kubectl(plane, 'get', 'sockettables', '-o', 'name')).toBe('');

    // From here on the test stands in for the reconciler, which would undo its changes.
    plane.options.flags = [];
    await plane.restartApiServer();
    await plane.api.delete(SLICE);
    await plane.api.apply({
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: { name: 'kubernetes' },
      addressType: 'IPv6',
      endpoints: [{ addresses: ['fd00::1'], conditions: { ready: false } }, { addresses: ['fd00::2'] }],
      ports: [{ name: 'https', port: 6443 }],
    });
    await helm('upgrade', 'ports', CHART, '--namespace=ops');
    expect(await installedArgs('daemonsets/portlight-agent')).toContain('--api-server=https://[fd00::2]:6443');
    expect(await installedArgs('deployments/portlight-server')).toContain('--host=::');

    await plane.api.delete(SLICE);
    await helm('upgrade', 'ports', CHART, '--namespace=ops');
    expect(await installedArgs('daemonsets/portlight-agent')).toContain(`--api-server=${endpoint}`);

    await helm('uninstall', 'ports', '--namespace=ops');
    const left = await kubectl(plane, 'get', 'pvc,daemonsets,deployments', '--namespace=ops', '-o', 'name');
    expect(left.trim()).toBe('persistentvolumeclaim/portlight-data');
  });

  test('kubectl applies it with every option, in its own namespace', async () => {
    // The test above may have left Helm's copy, over which kubectl warns.
    await kubectl(plane, 'delete', 'crd', 'sockettables.portlight.dev', '--ignore-not-found');
    await apply(plane, await template(EVERYTHING));
    const kinds = 'daemonsets,deployments,ingresses,networkpolicies,configmaps';
    expect((await kubectl(plane, 'get', kinds, '--namespace=portlight', '-o', 'name')).trim().split('\n')).toEqual([
      'daemonset.apps/portlight-agent',
      'deployment.apps/portlight-server',
      'ingress.networking.k8s.io/portlight',
      'networkpolicy.networking.k8s.io/portlight',
      'configmap/portlight-catalog',
    ]);
    const label = '--selector=app.kubernetes.io/name=portlight';
    const namespaced = `${kinds},services,serviceaccounts,roles,rolebindings`;
    expect(await kubectl(plane, 'get', namespaced, label, '--namespace=default', '-o', 'name')).toBe('');
  });

  test("the server's pod meets the restricted Pod Security standard", async () => {
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await plane.api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'strict', labels } });
    const { server, agent } = await render();
    const create = ({ spec }, name) =>
      plane.api.apply({ apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace: 'strict' }, spec });
    await expect(create(server, 'server')).resolves.toMatchObject({ kind: 'Pod' });
    await expect(create(agent, 'agent')).rejects.toThrow('violates PodSecurity');
  });
});
