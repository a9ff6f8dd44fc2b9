import { expect, test } from 'vitest';
import { isOnlyDeclared, matchesSearch, portEntriesOf } from './port-entries';

const tcp = (port, more) => ({ protocol: 'tcp', port, ...more });
const exporter = { namespace: 'monitoring', name: 'exporter-x' };
const entries = portEntriesOf({
  cells: [tcp(22, { state: 'owned' }), tcp(9100, { state: 'owned' }), tcp(30080, { state: 'shadowed' })],
  listeners: [
    tcp(22, { address: '::', owners: [{ name: 'sshd', pid: 410, unit: 'ssh.service' }] }),
    tcp(9100, { address: '::', owners: [{ name: 'node_exporter', pid: 77, pod: exporter }] }),
    tcp(30080, { address: '0.0.0.0', owners: [{ name: 'nginx', pid: 12 }] }),
  ],
  outbound: [],
  probes: [],
  pods: [{ ...exporter, ports: [tcp(9100, { via: 'container-port' }), tcp(9101, { via: 'container-port' })] }],
  servicePorts: [tcp(30080, { via: 'node-port', service: 'shop/web' })],
});
const ports = (list) => list.map(({ port }) => port);

test.each([
  [[tcp(8080, { pod: 'shop/web', to: '10.0.0.9:80' })], {}, 'forwarded to 10.0.0.9:80'],
  [[], {}, 'no rule forwards it'],
  [[], { partial: true }, 'its rule was not read'],
  [undefined, undefined, 'its rule was not read'],
])('a hostPort with the rules %j and %j: %s', (forwards, forwarding, route) => {
  const pods = [{ namespace: 'shop', name: 'web', ports: [tcp(8080, { via: 'host-port' })] }];
  const parts = { cells: [], listeners: [], outbound: [], probes: [], servicePorts: [], pods, forwards, forwarding };
  expect(portEntriesOf(parts)[0].declarations).toMatchObject([{ route }]);
});

test('faults come first, then ports by number', () => {
  expect(ports(entries)).toEqual([30080, 22, 9100, 9101]);
});

test('a pod’s declaration is listed only where that pod is not the holder', () => {
  expect(ports(entries.filter(({ declarations }) => declarations.length))).toEqual([30080, 9101]);
  expect(ports(entries.filter(isOnlyDeclared))).toEqual([9101]);
});

test.each([
  ['SSH.service', [22]],
  ['410', [22]],
  ['monitoring', [9100, 9101]],
  [' shop  nginx ', [30080]],
  ['udp', []],
])('searching for "%s"', (search, expected) => {
  expect(ports(entries.filter((entry) => matchesSearch(entry, search)))).toEqual(expected);
});
