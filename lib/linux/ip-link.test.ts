import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseTunnels, parseWireGuardPorts } from './ip-link';

const text = readFileSync(`${import.meta.dirname}/fixtures/ip-link.txt`, 'utf8');

test.each([
  ['as printed', text],
  ['with -o', text.replaceAll('\n    ', '\\    ')],
  ['with Windows line ends', text.replaceAll('\n', '\r\n')],
])('VXLAN devices that are up, %s', (_, listing) => {
  expect(parseTunnels(listing)).toEqual([
    { name: 'flannel.1', kind: 'vxlan', port: 8472 },
    { name: 'ext', kind: 'vxlan', port: 4790 },
  ]);
});

test('Geneve and WireGuard, and no device that is only named after a tunnel', () => {
  const listing = `5: genev_sys_6081: <BROADCAST,UP> mtu 65000 master ovs-system
    geneve external id 0 ttl auto dstport 6081 udp6zerocsumrx
6: wg0: <POINTOPOINT,NOARP,UP,LOWER_UP> mtu 1420
    link/none  promiscuity 0
    wireguard addrgenmode none
7: vxlan@if3: <UP> mtu 1500
    veth addrgenmode eui64`;
  expect(parseTunnels(listing)).toEqual([
    { name: 'genev_sys_6081', kind: 'geneve', port: 6081 },
    { name: 'wg0', kind: 'wireguard' },
  ]);
  expect(parseWireGuardPorts('wg0\t51820\n').get('wg0')).toBe(51820);
});
