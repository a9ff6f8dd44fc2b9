import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lacks } from '@/e2e/lab/needs';
import { run } from '@/e2e/lab/program';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';
import { version } from '@/package.json';
import { CHART, EVERYTHING, objectsOf, render, template } from './chart.fixture';

const images = ({ agent, server }) => [agent, server].map(({ spec }) => spec.containers[0].image);

function copyOfChart(below = '') {
  const { path, remove } = scratchFolder('chart');
  onTestFinished(remove);
  cpSync(CHART, join(path, below), { recursive: true });
  return path;
}

describe.skipIf(lacks('helm'))('the chart under GitOps', () => {
  test("is a subchart with a condition, and takes its parent's registry and pull secrets", async () => {
    const parent = copyOfChart('charts/portlight');
    const dependencies = [{ name: 'portlight', version, condition: 'portlight.enabled' }];
    const global = { imageRegistry: 'mirror.example.com', imagePullSecrets: ['a', { name: 'b' }], other: 1 };
    const portlight = { enabled: true, agent: { apiServer: 'https://10.0.0.1' } };
    writeFileSync(join(parent, 'Chart.yaml'), JSON.stringify({ apiVersion: 'v2', name: 'all', version, dependencies }));
    writeFileSync(join(parent, 'values.yaml'), JSON.stringify({ global, portlight }));

    const chart = objectsOf(await run(tool('helm'), ['template', parent]));
    expect(images(chart)).toEqual(Array(2).fill(`mirror.example.com/portlight:${version}`));
    expect(chart.agent.spec.imagePullSecrets).toEqual([{ name: 'a' }, { name: 'b' }]);
    expect((await run(tool('helm'), ['template', parent, '--set=portlight.enabled=false'])).trim()).toBe('');
  });

  test.each(['registry.example.com/sre/p', 'localhost:5000/sre/p', 'sre/p', 'mirror.example.com/cache/sre/p'])(
    'moves %s to the global registry',
    async (repository) => {
      const chart = await render({
        'image.repository': repository,
        'global.imageRegistry': 'mirror.example.com/cache/',
      });
      expect(images(chart)).toEqual(Array(2).fill(`mirror.example.com/cache/sre/p:${version}`));
    },
  );

  test('renders without the newer values, as after `helm upgrade --reuse-values`', async () => {
    const top = ['global', 'commonLabels', 'extraObjects', 'service', 'httpRoute', 'notify', 'prometheusRule.details'];
    const agent = ['tolerations', 'affinity', 'updateStrategy', 'serviceAccount', 'extraContainers'];
    const server = ['serviceAccount', 'podDisruptionBudget', 'extraContainers'];
    const paths = [...top, ...agent.map((key) => `agent.${key}`), ...server.map((key) => `server.${key}`)];
    expect(await template(Object.fromEntries(paths.map((path) => [path, null])))).toBe(await template());
  });

  test('labels every object and pod, and leaves the selectors alone', async () => {
    const { objects, agent, server, find } = await render({
      ...EVERYTHING,
      commonLabels: { team: 'sre', 'app.kubernetes.io/name': 'other' },
      openshift: true,
      'serviceMonitor.enabled': true,
      'prometheusRule.enabled': true,
    });
    for (const { metadata } of [...objects.filter(({ kind }) => kind !== 'CustomResourceDefinition'), agent, server])
      expect(metadata.labels).toMatchObject({ team: 'sre', 'app.kubernetes.io/name': 'portlight' });
    expect(find('Service').spec.selector).not.toHaveProperty('team');
  });

  test('schedules and updates the agent as asked, and still keeps it off virtual nodes', async () => {
    const podAntiAffinity = { preferredDuringSchedulingIgnoredDuringExecution: [] };
    const { agent, find } = await render({
      'agent.tolerations': [],
      'agent.affinity': { podAntiAffinity },
      'agent.updateStrategy': { type: 'OnDelete' },
    });
    expect(agent.spec.tolerations).toEqual([]);
    expect(agent.spec.affinity).toEqual({ ...(await render()).agent.spec.affinity, podAntiAffinity });
    expect(JSON.stringify(agent.spec.affinity)).toContain('fargate');
    expect(find('DaemonSet').spec.updateStrategy).toEqual({ type: 'OnDelete' });
  });

  test('adds annotations, containers and objects', async () => {
    const { find, agent, server } = await render({
      'service.annotations': { on: 'service' },
      'agent.serviceAccount.annotations': { on: 'agent' },
      'server.serviceAccount.annotations': { on: 'server' },
      'agent.extraContainers': [{ name: 'shipper', image: 'shipper' }],
      'server.extraContainers': [{ name: 'proxy', image: 'proxy' }],
      extraObjects: [
        { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'plain' }, data: { text: '{{ $labels.node }}' } },
        'apiVersion: v1\nkind: Secret\nmetadata:\n  name: "{{ .Release.Name }}-extra"',
      ],
    });
    expect(find('Service').metadata.annotations).toEqual({ on: 'service' });
    for (const on of ['agent', 'server'])
      expect(find('ServiceAccount', `portlight-${on}`).metadata.annotations).toEqual({ on });
    expect([agent, server].map(({ spec }) => spec.containers[1].name)).toEqual(['shipper', 'proxy']);
    expect(find('ConfigMap', 'plain').data.text).toBe('{{ $labels.node }}');
    expect(find('Secret').metadata.name).toBe('portlight-extra');
  });

  test('routes the host of externalUrl from a Gateway', async () => {
    const values = { 'httpRoute.enabled': true, externalUrl: 'https://Ports.example.com:8443' };
    await expect(template(values)).rejects.toThrow('httpRoute.parentRefs');
    const { find } = await render({ ...values, 'httpRoute.parentRefs': [{ name: 'internal' }] });
    expect(find('HTTPRoute').spec).toMatchObject({
      parentRefs: [{ kind: 'Gateway', name: 'internal' }],
      hostnames: ['ports.example.com'],
      rules: [{ backendRefs: [{ name: find('Service').metadata.name, port: find('Service').spec.ports[0].port }] }],
    });
  });

  test('routes only the path of externalUrl', async () => {
    const routes = { 'ingress.enabled': true, 'httpRoute.enabled': true, 'httpRoute.parentRefs': [{ name: 'g' }] };
    const { find } = await render({ ...routes, externalUrl: 'https://example.com/tools/ports/' });
    expect(find('Ingress').spec.rules[0].http.paths[0].path).toBe('/tools/ports');
    expect(find('HTTPRoute').spec.rules[0].matches[0].path.value).toBe('/tools/ports');
  });

  test('has a disruption budget only for several replicas', async () => {
    const budget = async (values) => (await render(values)).find('PodDisruptionBudget')?.spec.maxUnavailable;
    expect(await budget({})).toBeUndefined();
    expect(await budget(EVERYTHING)).toBe(1);
    expect(await budget({ ...EVERYTHING, 'server.podDisruptionBudget.enabled': false })).toBeUndefined();
  });

  test('tells Helm, Argo CD and Flux to keep the history', async () => {
    expect((await render()).find('PersistentVolumeClaim').metadata.annotations).toMatchObject({
      'helm.sh/resource-policy': 'keep',
      'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
      'kustomize.toolkit.fluxcd.io/prune': 'disabled',
    });
  });
});
