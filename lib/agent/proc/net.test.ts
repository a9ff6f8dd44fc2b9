import { describe, expect, test } from 'vitest';
import { readEphemeralRange, readReservedPorts } from './ip-local-ports';
import { readLocalRoutes } from './net-fib-trie';
import { readIPv6Addresses } from './net-if-inet6';
import { readSctpListeners } from './net-sctp-eps';
import { readConnections, readListeners } from './net-tcp';

const whole = `${import.meta.dirname}/fixtures/whole`;
const broken = `${import.meta.dirname}/fixtures/broken`;
const brief = (rows) => [...rows].map(({ address, port, inode }) => `${address} ${port} ${inode}`);

describe('whole files', () => {
  test('TCP listeners of both families, with a mapped address as IPv4', () => {
    expect(brief(readListeners(whole, 'tcp'))).toEqual([
      '127.0.0.1 10249 501',
      '0.0.0.0 22 502',
      ':: 10250 601',
      '2001:db8::7 443 602',
      '127.0.0.1 8080 603',
    ]);
  });

  test('UDP listeners follow connected sockets, and a kernel without IPv6 has no udp6', () => {
    expect(brief(readListeners(whole, 'udp'))).toEqual(['0.0.0.0 8472 702']);
  });

  test('connections are chosen by their local port, never the remote one', () => {
    expect([...readConnections(whole, 'tcp', [10256, 10250])]).toEqual([
      {
        protocol: 'tcp',
        address: '10.42.1.10',
        port: 10256,
        inode: 503,
        state: 'established',
        remote: '10.42.0.1:6443',
      },
      { protocol: 'tcp', address: '10.42.1.10', port: 10250, inode: 0, state: 'time-wait', remote: '10.42.0.1:6443' },
    ]);
  });

  test('a listening SCTP endpoint gives a row for each address', () => {
    expect(brief(readSctpListeners(whole))).toEqual(['10.42.1.10 38412 801', '2001:db8::7 38412 801']);
  });

  test('addresses', () => {
    expect([...readLocalRoutes(whole)]).toEqual(['10.42.1.10', '169.254.20.10']);
    expect([...readIPv6Addresses(whole)]).toEqual(['2001:db8::7']);
  });

  test('port ranges', () => {
    expect(readEphemeralRange(whole)).toEqual({ from: 1024, to: 65000 });
    expect(readReservedPorts(whole)).toEqual([
      { from: 9100, to: 9100 },
      { from: 30000, to: 32767 },
    ]);
  });
});

describe('broken files', () => {
  test('a cut row or a missing table is an error, never an empty list', () => {
    expect(() => [...readListeners(broken, 'tcp')]).toThrow(/unknown layout: 0: 0100007F/);
    expect(() => [...readListeners(broken, 'udp')]).toThrow(/ENOENT/);
    expect(() => [...readSctpListeners(broken)]).toThrow(/unknown layout/);
    expect(() => readEphemeralRange(broken)).toThrow(/not two numbers/);
  });

  test('no SCTP module and no reserved ports are no errors', () => {
    expect([...readSctpListeners(`${broken}/none`)]).toEqual([]);
    expect(readReservedPorts(broken)).toEqual([]);
  });
});
