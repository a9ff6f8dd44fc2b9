import { expect, test } from 'vitest';
import { parseBindErrors } from './bind-error';

const brief = (line) =>
  parseBindErrors(line)
    .map(({ protocol, address, port, cause }) => [
      protocol === 'udp' && 'udp',
      address,
      port ?? '?',
      cause.replace('address-', ''),
    ])
    .map((parts) => parts.filter((part) => part).join(' '))
    .join('; ');

test.each([
  ['java.rmi.server.ExportException: Port already in use: 1099; nested exception is:', '1099 in-use'],
  ['java.net.BindException: Address already in use: 7001', '7001 in-use'],
  ['LifecycleException: Protocol handler start failed: Address already in use <null>:8009', '8009 in-use'],
  [
    'BindException: Problem binding to [name-1:8020] java.net.BindException: Address already in use',
    'name-1 8020 in-use',
  ],
  [
    'System.IO.IOException: Failed to bind to address http://127.0.0.1:5000: address already in use.',
    '127.0.0.1 5000 in-use',
  ],
  ['Failed to start Ranch listener web in ranch_tcp:listen([{port,4369}]) for reason eaddrinuse', '4369 in-use'],
  ['{could_not_start_listener,"::",5672,{listen_error,eaddrinuse}}', ':: 5672 in-use'],
  ['fatal: bind 0.0.0.0 port 25: Address already in use', '0.0.0.0 25 in-use'],
  ['failed to listen on TCP port 11211: Address already in use', '11211 in-use'],
  ['error: could not open ports: bind: address already in use for 127.0.0.1 port 8953', '127.0.0.1 8953 in-use'],
  ['could not listen on UDP socket 10.0.0.1#53: address in use', 'udp 10.0.0.1 53 in-use'],
  ['Error: error binding to 0.0.0.0:8686: Address already in use (os error 98)', '0.0.0.0 8686 in-use'],
  [
    '{"level":50,"pid":4021,"err":{"code":"EADDRINUSE","syscall":"listen","address":"0.0.0.0","port":3000}}',
    '0.0.0.0 3000 in-use',
  ],
  ['level=error msg="cannot serve" port=9115 err="bind: address already in use"', '9115 in-use'],
  ['bind(8) port 5353 failed, errno=98', '5353 in-use'],
  ['Processor -- bind unable to bind to v2:10.1.0.4:3300/0: (98) Address already in use', '10.1.0.4 3300 in-use'],
  ['socket: 0.0.0.0:873 : Die Adresse wird bereits verwendet', '0.0.0.0 873 in-use'],
  ['ERROR: TCP port 8443 is already taken', '8443 in-use'],
  ['Address 127.0.0.1:4040 is already in use', '127.0.0.1 4040 in-use'],
  ['Port 5000 is in use by another program.', '5000 in-use'],
  ["[ERROR] Connection in use: ('0.0.0.0', 8000)", '0.0.0.0 8000 in-use'],
  ['Error: listen EACCES: permission denied 0.0.0.0:80', '0.0.0.0 80 permission-denied'],
  ['(13)Permission denied: AH00072: make_sock: could not bind to address 0.0.0.0:81', '0.0.0.0 81 permission-denied'],
  ['could not bind IPv6 address "::1": Cannot assign requested address', '::1 ? unavailable'],
  ['OSError: [Errno 98] Address already in use', '? in-use'],
  [
    'thread \'main\' panicked at src/main.rs:41:10: Os { code: 98, kind: AddrInUse, message: "Address already in use" }',
    '? in-use',
  ],
  ['2026-06-11 10:00:00 server.py:120 worker:3 Address already in use', '? in-use'],
  ['Starting proxy stats: cannot bind socket [0.0.0.0:1936]', '0.0.0.0 1936 unknown'],
  ['[error] [net] Cannot listen on 0.0.0.0 port 2020', '0.0.0.0 2020 unknown'],
  ['# Failed listening on port 6379 (TCP), aborting.', '6379 unknown'],
  ['BindTransportException[Failed to bind to [9300]]', '9300 unknown'],
  ['RuntimeError: Failed to bind to address [::]:50051; set GRPC_VERBOSITY=debug', ':: 50051 unknown'],
  ['bind to udp port 514 failed', 'udp 514 unknown'],
  ['Could not open NTP socket on 0.0.0.0:123', '0.0.0.0 123 unknown'],
  ['Error opening specified endpoint "udp:161"', 'udp 161 unknown'],
  ['io.netty.channel.unix.Errors$NativeIoException: bind(..) failed: Address already in use', '? in-use'],
  ['[ALERT] Starting frontend web: cannot create listening socket [:::80]', ':: 80 unknown'],
  ["Unable to open HTTP Port 5900, [Errno 98] Address already in use: ('0.0.0.0', 5900)", '5900 in-use'],
  ['cannot listen on :8080 for upstream 10.0.0.9:80: address already in use', '8080 in-use'],
  ['request from 10.0.0.8:51234 failed: address already in use', '? in-use'],
  ['FATAL: Port is already in use', '? in-use'],
  ['Unable to open port 4730, giving up', '4730 unknown'],
])('reads %s', (line, expected) => expect(brief(line)).toBe(expected));

test.each([
  'level=error msg="Listening on :8080"',
  'ERROR listening on 0.0.0.0:8080',
  'INFO binding to port 0.0.0.0/0.0.0.0:2181',
  'Failed to bind to LDAP server ldaps://10.0.0.9:636',
  'Error binding pod to node: Post "https://10.0.0.1:6443/api/v1/binding": EOF',
  'failed to bind volume data-0 on 10.0.0.4:2049',
  'failed to bind mount /var/lib/x: permission denied',
  "Failed to bind properties under 'server.port' to java.lang.Integer: 8080",
  'failed to list *v1.Pod: Get "https://10.96.0.1:443/api": dial tcp 10.96.0.1:443: i/o timeout',
  'failed to listen and serve on :9090: http: Server closed',
  'Checking whether port 8080 is in use',
  'port 8080 is not in use',
  'Service "web" is invalid: spec.ports[0].nodePort: Invalid value: 30080: provided port is already allocated',
  'The container name "/db" is already in use by container "4f1c"',
  '10.0.0.7:41234 GET /bind 403 permission denied for user',
  'listener 0.0.0.0:15006 drained, 98 connections in use',
  'error listening for events from 10.0.0.3:8500: EOF',
  'Unable to bind to server 10.0.0.7:389 as cn=admin',
  'failed to bind request body from 10.0.0.8:51234',
  'could not open socket to 10.0.0.8:5432',
  'port 8080 is used by the metrics server',
  'listener 0.0.0.0:443 cannot load its key: permission denied',
  'Failed password for root from 10.0.0.8 port 52211 ssh2',
  'accepted 10.0.0.8:52211 on listener :443, handshake failed',
])('finds nothing in %s', (line) => expect(brief(line)).toBe(''));

test.each([
  ['dial tcp 10.0.0.1:443: bind: address already in use', 'outbound'],
  ['java.net.BindException: Address already in use: connect', 'outbound'],
  ['bind() to [::]:80 failed (97: Address family not supported by protocol)', 'its cause is neither'],
])('sets aside %s', (line, reason) =>
  expect(parseBindErrors(line)).toMatchObject([{ setAside: expect.stringContaining(reason) }]),
);

test('spells out a cause that is a number', () => {
  expect(parseBindErrors('OSError: [Errno 98]')).toMatchObject([{ message: 'cannot bind: Address already in use' }]);
});

test('keeps no free text between the parts', () => {
  const [{ message }] = parseBindErrors('cannot listen on 0.0.0.0:80 with token hunter2: Address already in use');
  expect(message).toBe('cannot bind 0.0.0.0:80: Address already in use');
});
