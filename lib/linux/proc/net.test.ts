import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseEphemeralRange, parseReservedPorts } from './ip-local-ports';
import { parseLocalRoutes } from './net-fib-trie';
import { parseIPv6Addresses } from './net-if-inet6';
import { parseSctpListeners } from './net-sctp-eps';
import { parseConnections, parseListeners } from './net-tcp';

const text = (path) => readFileSync(`${import.meta.dirname}/fixtures/${path}`, 'utf8');
const lines = (path) => text(path).split('\n');
const brief = (rows) => [...rows].map(({ address, port, inode }) => `${address} ${port} ${inode}`);

describe('whole files', () => {
  test('TCP listeners of both families, with a mapped address as IPv4', () => {
    expect(['tcp', 'tcp6'].flatMap((name) => brief(parseListeners(lines(`whole/net/${name}`), 'tcp')))).toEqual([
      '127.0.0.1 10249 501',
      '0.0.0.0 22 502',
      ':: 10250 601',
      '2001:db8::7 443 602',
      '127.0.0.1 8080 603',
    ]);
  });

  test('UDP listeners follow connected sockets', () => {
    expect(brief(parseListeners(lines('whole/net/udp'), 'udp'))).toEqual(['0.0.0.0 8472 702']);
  });

  test('connections are chosen by their local port, never the remote one', () => {
    expect([...parseConnections(lines('whole/net/tcp'), 'tcp', [10256, 10250])]).toEqual([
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
    expect(brief(parseSctpListeners(lines('whole/net/sctp/eps')))).toEqual([
      '10.42.1.10 38412 801',
      '2001:db8::7 38412 801',
    ]);
  });

  test('addresses', () => {
    expect([...parseLocalRoutes(lines('whole/net/fib_trie'))]).toEqual(['10.42.1.10', '169.254.20.10']);
    expect([...parseIPv6Addresses(lines('whole/net/if_inet6'))]).toEqual(['2001:db8::7']);
  });

  test('port ranges', () => {
    expect(parseEphemeralRange(text('whole/sys/net/ipv4/ip_local_port_range'))).toEqual({ from: 1024, to: 65000 });
    expect(parseReservedPorts(text('whole/sys/net/ipv4/ip_local_reserved_ports'))).toEqual([
      { from: 9100, to: 9100 },
      { from: 30000, to: 32767 },
    ]);
  });
});

describe('broken files', () => {
  test('a cut row is an error, never an empty list', () => {
    expect(() => [...parseListeners(lines('broken/net/tcp'), 'tcp')]).toThrow(/unknown layout: 0: 0100007F/);
    expect(() => [...parseSctpListeners(lines('broken/net/sctp/eps'))]).toThrow(/unknown layout/);
    expect(() => parseEphemeralRange(text('broken/sys/net/ipv4/ip_local_port_range'))).toThrow(/not two numbers/);
  });

  test('no reserved ports are no error', () => {
    expect(parseReservedPorts(text('broken/sys/net/ipv4/ip_local_reserved_ports'))).toEqual([]);
  });
});
