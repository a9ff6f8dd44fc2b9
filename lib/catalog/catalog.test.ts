import { expect, it } from 'vitest';
import { Catalog } from './catalog';
import { COMPONENTS } from './components';

const catalog = new Catalog();

it.each([
  ['kube-prox', undefined, 'kube-proxy'],
  ['node-problem-de', undefined, 'node-problem-detector'],
  ['prometheus-node', undefined, 'node_exporter'],
  ['nginx: master', undefined, 'nginx'],
  ['k3s server', undefined, 'k3s'],
  ['prometheu', undefined, undefined],
  ['kube', undefined, undefined],
  ['containerd-shim', undefined, undefined],
  ['kube-controller', '/usr/local/bin/kube-controller-manager', 'kube-controller-manager'],
  ['kube-controller', '/usr/bin/kube-controllers', undefined],
  ['kube-proxy-v1.3', '/opt/kube-proxy-v1.34.3', 'kube-proxy'],
  ['exe', '/usr/bin/kubelet (deleted)', 'kubelet'],
  ['containerd', '/var/lib/rancher/k3s/data/bin/k3s', 'containerd'],
  ['node-problem-de', '/usr/bin/perl', 'node-problem-detector'],
  ['node-problem-de', '/tmp/node-problem-de', 'node-problem-detector'],
])('identifies %s running %s as %s', (name, exe, component) => {
  expect(catalog.identify({ name, exe })?.name).toBe(component);
});

it('gives a cut name that two components share to neither', () => {
  const fleet = new Catalog([...COMPONENTS, { name: 'guard', processes: ['kube-proxy-guard'], ports: [] }]);
  expect(fleet.identify({ name: 'kube-prox' })).toBeUndefined();
  expect(fleet.identify({ name: 'kube-proxy' }).name).toBe('kube-proxy');
});

it('gives every entry one name and a source, and lets none that only has a name need or probe a port', () => {
  expect(new Set(COMPONENTS.map(({ name }) => name)).size).toBe(COMPONENTS.length);
  for (const { source, nameOnly, ports, probes, expected, singleton } of COMPONENTS) {
    expect(source).toMatch(/^https:/);
    if (nameOnly)
      expect([ports.find(({ optional }) => !optional), probes, expected, singleton].filter(Boolean)).toEqual([]);
  }
});

it('names an add-on without judging it', () => {
  expect(catalog.entryOfProcess({ name: 'gke-metadata-se' }).name).toBe('gke-metadata-server');
  expect(catalog.identify({ name: 'gke-metadata-se' })).toBeUndefined();
  expect(catalog.onPort({ protocol: 'tcp', port: 8000 })).toEqual([]);
});

it('refers only to its own components and ports', () => {
  for (const { ports, probes = [], embeds = [], replaces = [] } of COMPONENTS) {
    for (const name of [...embeds, ...replaces]) expect(catalog.named(name)).toBeDefined();
    for (const { port } of probes) expect(ports.map((own) => own.port)).toContain(port);
  }
});
