import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bindErrorSchema } from '@/lib/model/bind-error';
import { mergeBindErrors, parseBindError } from './bind-error';
import { parseLogPrefix } from './log-prefix';

const IN_USE = 'bind: address already in use';
const brief = (line) => {
  const error = parseBindError(line);
  return error && `${error.protocol} ${error.address} ${error.port} ${error.cause} ${error.program ?? '?'}`;
};

describe('parseBindError', () => {
  test.each([
    [
      `E0611 10:00:00.000001  1 server.go:1] starting metrics server failed: listen tcp 127.0.0.1:10249: ${IN_USE}`,
      'tcp 127.0.0.1 10249 address-in-use kube-proxy',
    ],
    [
      `E0611 10:00:00.000001  9 server.go:1] "Failed to listen and serve" err="listen tcp 0.0.0.0:10250: ${IN_USE}"`,
      'tcp 0.0.0.0 10250 address-in-use kubelet',
    ],
    [
      `level=error caller=node_exporter.go:202 err="listen tcp :9100: ${IN_USE}"`,
      'tcp :: 9100 address-in-use node_exporter',
    ],
    [`listen udp6 [fe80::1%eth0]:53: bind: cannot assign requested address`, 'udp fe80::1 53 address-unavailable ?'],
    [`juin 11 10:00:00 n1 coredns[44]: listen tcp :53: bind: permission denied`, 'tcp :: 53 permission-denied coredns'],
    [
      `Jun 11 10:00:00 n1 bash[44]: Failed to start proxier healthz on :10256: listen tcp :10256: ${IN_USE}`,
      'tcp :: 10256 address-in-use kube-proxy',
    ],
    [
      '2026/06/11 10:00:00 [emerg] 7#7: bind() to [::]:80 failed (98: Adresse déjà utilisée)',
      'tcp :: 80 address-in-use nginx',
    ],
    [
      'nginx: [emerg] bind() to 10.0.0.9:443 failed (99: Address not available)',
      'tcp 10.0.0.9 443 address-unavailable nginx',
    ],
    ['\t[ERROR Port-6443]: Port 6443 is in use', 'tcp :: 6443 address-in-use kubeadm'],
    [
      '[ALERT] (1) : Starting frontend web: cannot bind socket (Address already in use) [:::8404]',
      'tcp :: 8404 address-in-use haproxy',
    ],
    [
      '[ALERT] Binding for frontend web: cannot bind socket (Permission denied) for [0.0.0.0:80]',
      'tcp 0.0.0.0 80 permission-denied haproxy',
    ],
    ["[critical][main] cannot bind '0.0.0.0:15000': Address already in use", 'tcp 0.0.0.0 15000 address-in-use envoy'],
    ['dnsmasq: failed to create listening socket for port 5353: Address in use', 'udp :: 5353 address-in-use dnsmasq'],
    [
      'dnsmasq: failed to create listening socket for 10.0.0.1: Address already in use',
      'udp 10.0.0.1 53 address-in-use dnsmasq',
    ],
    ['error: Bind to port 22 on :: failed: Address already in use.', 'tcp :: 22 address-in-use sshd'],
    ['Error: listen EADDRINUSE: address already in use :::3000', 'tcp :: 3000 address-in-use ?'],
    ['Error: bind EADDRINUSE 0.0.0.0:8125', 'udp 0.0.0.0 8125 address-in-use ?'],
    [
      "[Errno 98] error while attempting to bind on address ('::1', 8000, 0, 0): address already in use",
      'tcp ::1 8000 address-in-use ?',
    ],
    [
      'KafkaException: Socket server failed to bind to 0.0.0.0:9092: Address already in use.',
      'tcp 0.0.0.0 9092 address-in-use ?',
    ],
    ['java.net.BindException: Address already in use /127.0.0.1:8080', 'tcp 127.0.0.1 8080 address-in-use ?'],
    ['Web server failed to start. Port 8080 was already in use.', 'tcp :: 8080 address-in-use ?'],
    ['(98)Address already in use: AH00072: make_sock: could not bind to address [::]:80', 'tcp :: 80 address-in-use ?'],
    [
      'Could not create server TCP listening socket *:6379: bind: Address already in use',
      'tcp :: 6379 address-in-use ?',
    ],
    [
      `Error starting userland proxy: listen tcp4 0.0.0.0:5000: ${IN_USE}`,
      'tcp 0.0.0.0 5000 address-in-use docker-proxy',
    ],
    [
      'failed to bind host port for 0.0.0.0:53:172.17.0.2:5353/udp: address already in use',
      'udp 0.0.0.0 53 address-in-use ?',
    ],
  ])('reads %s', (line, expected) => expect(brief(line)).toBe(expected));

  test.each([
    'dial tcp 10.0.0.1:443: connect: cannot assign requested address',
    `listen unix /run/agent.sock: ${IN_USE}`,
    'listening on :8080 failed: open /etc/tls/key: permission denied',
    'listener on :8080 stopped, as the volume is in use',
    'OSError: [Errno 98] Address already in use',
    `listen tcp :99999: ${IN_USE}`,
  ])('passes over %s', (line) => expect(parseBindError(line)).toBeUndefined());

  test('finds the Service through escaped quotes, and keeps only the phrase', () => {
    const msg = `node n1 failed to start healthcheck "shop/front" on port 32000: listen tcp :32000: ${IN_USE}`;
    expect(parseBindError(JSON.stringify({ ts: '2026-06-11T12:00:00+02:00', token: 'hunter2', msg }))).toEqual({
      protocol: 'tcp',
      address: '::',
      port: 32000,
      cause: 'address-in-use',
      message: `listen tcp :32000: ${IN_USE}`,
      program: 'kube-proxy',
      programFrom: 'wording',
      service: 'shop/front',
      reason: 'FailedToStartServiceHealthcheck',
      lastAt: '2026-06-11T10:00:00.000Z',
    });
  });

  test('finds an error at the end of a very long line', () => {
    expect(parseBindError(`${'listen tcp '.repeat(500_000)}:80: ${IN_USE}`)?.port).toBe(80);
  });

  test('gives a valid error or none, whatever surrounds the phrase', () => {
    const piece = fc.oneof(fc.string(), fc.constantFrom('listen tcp ', ':80: ', IN_USE, 'Port ', '7 is in use'));
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const error = parseBindError(pieces.join(''));
        return !error || bindErrorSchema.safeParse({ ...error, source: 'log', count: 1 }).success;
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('parseLogPrefix', () => {
  test.each([
    'Jun  1 10:00:00 n1 kubelet[7]: x',
    '6月 11 10:00:00 n1 kubelet[7]: x',
    'июн 11 10:00:00.123456 n1 kubelet[7]: x',
    '2026-06-11T10:00:00+0000 n1 kubelet[7]: x',
    'Thu 2026-06-11 10:00:00 UTC n1 kubelet[7]: x',
    '[  12.345678] n1 kubelet[7]: x',
    '/var/log/syslog.1:Jun 11 10:00:00 n1 kubelet[7]: x',
    '<30>1 2026-06-11T10:00:00Z n1 kubelet 7 - - x',
    '{"_PID":"7","MESSAGE":"x","_HOSTNAME":"n1","SYSLOG_IDENTIFIER":"kubelet"}',
    'Jun 11 10:00:00 n1 daemon.err /usr/bin/kubelet[7]: x',
  ])('reads %s', (line) => expect(parseLogPrefix(line)).toMatchObject({ host: 'n1', program: 'kubelet', pid: 7 }));

  test.each([
    'E0611 10:00:00.000001 12 run.go:74] x: y',
    '2026/06/11 10:00:00 server error: x',
    '2026-06-11 10:00:00 ERROR main: x',
    '2026-06-11T10:00:00.123456789Z http server: x',
    '2026-06-11 10:00:00.000001 C | etcdmain: x',
  ])('sees no host in %s', (line) => expect(parseLogPrefix(line).host).toBeUndefined());
});

test('mergeBindErrors counts repeats and keeps the latest pid', () => {
  const at = (time, pid, port = 80) => ({
    ...parseBindError(`2026-06-11T${time}Z n1 web[${pid}]: listen tcp :${port}: ${IN_USE}`),
    source: 'log',
    count: 1,
  });
  expect(mergeBindErrors([at('10:00:05', 2), at('10:00:00', 1), at('10:00:00', 1, 81)])).toMatchObject([
    { port: 80, count: 2, pid: 2, lastAt: '2026-06-11T10:00:05.000Z' },
    { port: 81, count: 1 },
  ]);
});
