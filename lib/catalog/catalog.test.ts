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

it('refers only to its own components and ports', () => {
  for (const { ports, probes = [], embeds = [], replaces = [] } of COMPONENTS) {
    for (const name of [...embeds, ...replaces]) expect(catalog.named(name)).toBeDefined();
    for (const { port } of probes) expect(ports.map((own) => own.port)).toContain(port);
  }
});
