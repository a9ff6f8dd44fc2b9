import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { diagnosed, expectFinding, healthy, read, viewOf } from './captures.fixture';

const SERVICE = dump({ kind: 'Service', metadata: { name: 'front' }, spec: { ports: [{ nodePort: 30080 }] } });
const WIDE = 'net.ipv4.ip_local_port_range = 1024\t65000\n';

test.each([
  WIDE,
  '/etc/sysctl.d/90-net.conf:net.ipv4.ip_local_port_range=1024 65000',
  '/proc/sys/net/ipv4/ip_local_port_range:1024\t65000',
  '$ cat /proc/sys/net/ipv4/ip_local_port_range\n1024\t65000',
  '# sysctl -n net.ipv4.ip_local_port_range\n1024    65000',
  '$ talosctl -n n1 read /proc/sys/net/ipv4/ip_local_port_range\n1024\t65000',
])('reads %j', (text) => expect(viewOf(text).ephemeralRange).toEqual({ from: 1024, to: 65000 }));

test('a NodePort in the range is a finding, unless it is reserved', () => {
  expectFinding(healthy() + WIDE + SERVICE, { kind: 'ephemeral-overlap' }, 'not known to be reserved');
  expectFinding(`${WIDE}net.ipv4.ip_local_reserved_ports =\n${SERVICE}`, { kind: 'ephemeral-overlap' }, 'is empty');
  expect(diagnosed(`${WIDE}net.ipv4.ip_local_reserved_ports = 9100,30000-32767\n${SERVICE}`).faults).toEqual([]);
});

test('passes over a comment, and reports a value that is no range', () => {
  expect(viewOf(`${healthy()}#${WIDE}`).ephemeralRange).toBeUndefined();
  expect(read(`${healthy()}net.ipv4.ip_local_port_range = 60000 1024`).report.notUnderstood).toMatchObject([
    { suspect: true },
  ]);
});
