import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { diagnosed, expectFinding, healthy, inUse } from '@/lib/capture/captures.fixture';

const PYTHON = `Traceback (most recent call last):
  File "/app/serve.py", line 30, in <module>
    main()
  File "/usr/lib/python3.12/socketserver.py", line 473, in server_bind
    self.socket.bind(self.server_address)
OSError: [Errno 98] Address already in use`;
const RUST = 'Error: Os { code: 98, kind: AddrInUse, message: "Address already in use" }';
const FRAMES = '\tat org.example.Server.open(Server.java:12)\n'.repeat(60);
const held = (text) =>
  `${text}\n$ sudo ss -tulpn\n${healthy('tcp 0.0.0.0:7070 caddy/900', 'udp 0.0.0.0:514 rsyslogd/910', 'tcp 0.0.0.0:179 bgpd/920')}`;
const conflict = (port, protocol = 'tcp') => ({ kind: 'port-conflict', node: 'n1', ports: [{ protocol, port }] });
const pod = (spec, status = {}) =>
  dump({ kind: 'Pod', metadata: { name: 'meter-x', namespace: 'ops' }, spec: { nodeName: 'n1', ...spec }, status });
const onHost = (...ports) => ({
  hostNetwork: true,
  containers: [{ name: 'meter', ports: ports.map((containerPort) => ({ containerPort })) }],
});
const CRASHING = { name: 'meter', restartCount: 4, state: { waiting: { reason: 'CrashLoopBackOff' } } };

describe('an error without a cause takes it from the listing', () => {
  test.each([
    '[ALERT] 100/120000 (4410) : Starting proxy stats: cannot bind socket [10.0.0.4:7070]',
    '[2026/06/11 10:00:00] [error] [net] Cannot listen on 0.0.0.0 port 7070',
    '{"level":"fatal","msg":"failed to start listener","addr":":7070"}',
    'Jun 11 10:00:00 n1 relay[4410]: unable to bind to localhost:7070',
    'org.example.BindTransportException: Failed to bind to [7070]',
  ])('%s', (line) => expectFinding(held(line), conflict(7070), 'caddy', 'gives no cause'));

  test('and its protocol too', () =>
    expectFinding(held('collector: bind to port 514 failed'), conflict(514, 'udp'), 'rsyslogd', 'collector'));

  test('and stays without one where nothing holds the port', () => {
    expectFinding(
      held('relay: cannot bind socket [10.9.9.9:443]'),
      { kind: 'bind-failure', cause: 'unknown' },
      'NET_BIND_SERVICE',
      'has the address',
    );
  });
});

describe('an error over several lines is one error', () => {
  test.each([
    [
      'the port, then the cause',
      `java.io.IOException: Failed to bind to /0.0.0.0:7070\n${FRAMES}Caused by: java.net.BindException: Address already in use`,
    ],
    [
      'the port after the cause',
      'ExportException: Port already in use: 7070; nested exception is:\n\tjava.net.BindException: Address already in use',
    ],
    [
      "a connector's name",
      `SEVERE: Failed to initialize connector [Connector[HTTP/1.1-7070]]\n${FRAMES}Caused by: java.net.BindException: Address already in use`,
    ],
    ['the cause, then the port', 'bind: Address already in use\nFATAL: could not listen on port 7070'],
    [
      'a hint below',
      'LOG:  could not bind IPv4 address "127.0.0.1": Address already in use\nHINT:  Is another server running on port 7070?',
    ],
    [
      'a printed object',
      "Error: listen EADDRINUSE\n    at Server.listen (net.js:1:2) {\n  code: 'EADDRINUSE',\n  address: '::',\n  port: 7070\n}",
    ],
    [
      'a chain of causes',
      'Error: could not start the admin server on 0.0.0.0:7070\n\nCaused by:\n    Address already in use (os error 98)',
    ],
    [
      'a summary after it',
      `Could not create listening socket *:7070: bind: Address already in use\nFailed listening on port 7070, aborting.`,
    ],
  ])('%s', (_, text) => expectFinding(held(text), conflict(7070), 'caddy'));
});

test.each([
  `java.io.IOException: Failed to bind to /0.0.0.0:443\n${FRAMES}Caused by: java.net.SocketException: Permission denied`,
  'Error: failed to bind 0.0.0.0:443\n\nCaused by:\n    Permission denied (os error 13)',
])('a denied permission further down is the cause: %#', (text) => {
  expectFinding(held(text), { kind: 'bind-failure', cause: 'permission-denied', ports: [{ port: 443 }] });
});

describe('an error without a port takes it from', () => {
  test.each([
    ['the line above', `INFO serving metrics on port 7070\n${PYTHON}`, 'a line near it'],
    [
      'the nearest of two lines',
      `INFO listening on :7071\nINFO connecting to 10.0.0.9:5432\nINFO listening on :7070\n${RUST}`,
      'a line near it',
    ],
    [
      "its own program's line",
      `Jun 11 10:00:00 n1 meter[800]: starting on 0.0.0.0:7070\nJun 11 10:00:00 n1 sshd[400]: Server listening on :: port 22.\nJun 11 10:00:01 n1 meter[800]: ${RUST}`,
      'meter',
    ],
    ['a flag', `$ ./meter --listen-port=7070\n${RUST}`, 'meter'],
    ["a module's argument", `$ python3 -m http.server 7070\n${PYTHON}`, 'http.server'],
    [
      'the one declared port that is held',
      `${pod(onHost(7069, 7070), { containerStatuses: [CRASHING] })}$ kubectl -n ops logs meter-x\n${PYTHON}`,
      'ops/meter-x',
    ],
    [
      "the pod's termination message",
      pod(onHost(7070), { containerStatuses: [{ ...CRASHING, lastState: { terminated: { message: PYTHON } } }] }),
      "the pod's declared ports",
    ],
  ])('%s', (_, text, word) => expectFinding(held(text), conflict(7070), 'caddy', word));

  test.each([
    'bird: Mesh_10_0_0_9: Socket error: bind: Address in use',
    'Jun 11 10:00:00 n1 bird[700]: uplink: Socket error: bind: Address already in use',
    `${pod(onHost(9099))}$ kubectl -n ops logs meter-x\nbird: sk_open: bind: Address already in use`,
  ])('the catalog: %s', (text) => expectFinding(held(text), conflict(179), 'bgpd', 'default ports'));

  test('the port that was looked up beside it', () => {
    expectFinding(
      `${PYTHON}\n$ netstat -ltnp | grep :7070\ntcp 0 0 0.0.0.0:7070 0.0.0.0:* LISTEN 900/caddy\n`,
      conflict(7070),
      'caddy',
    );
  });

  test.each([
    'E0611 10:00:00.000001 1 main.go:9] failed to set interface flannel.1 to UP state: address already in use',
    '+ ip link set cilium_vxlan up\nRTNETLINK answers: Address already in use',
  ])("a tunnel's name: %s", (text) =>
    expectFinding(`${text}\n${healthy('udp 0.0.0.0:8472')}`, conflict(8472, 'udp'), 'tunnel'),
  );

  test('the line above, when permission is denied', () => {
    const text = `Serving on port 443\n${PYTHON.replace(/OSError.*/, 'PermissionError: [Errno 13] Permission denied')}`;
    expectFinding(held(text), { kind: 'bind-failure', cause: 'permission-denied', ports: [{ port: 443 }] });
  });

  test('the user', () => expect(diagnosed(held(PYTHON), [{ port: 7070 }]).faults).toMatchObject([conflict(7070)]));
});

describe('an error that is in no finding is reported', () => {
  const event = `9s  Warning  FailedPostStartHook  pod/web-0  ${inUse(':7070')}`;
  test.each([
    [PYTHON, 'gives no port'],
    [`INFO connected to 10.0.0.9:7070\n${RUST}`, 'gives no port'],
    [`Jun 11 10:00:00 n1 caddy[900]: listening on :7070\nJun 11 10:00:01 n1 meter[800]: ${RUST}`, 'gives no port'],
    [`$ ./meter --port 7001 --admin-port 7002\n${RUST}`, 'which of several'],
    ['listening on :7070\nRTNETLINK answers: Address already in use', 'network device'],
    [`${pod({})}$ kubectl -n ops logs meter-x\n${inUse(':7070')}`, 'a network of its own'],
    [event, 'does not show that the pod'],
    ['9s  Warning  Broken  node/n1  bind: address already in use', 'gives no port'],
    ['dial tcp 10.0.0.9:7070: bind: address already in use', 'outbound connection'],
    [
      `tcp LISTEN 0 9 *:32100 *:* users:(("kube-proxy",pid=600,fd=9))\nn1 failed to start healthcheck "shop/front" on port 32100: ${inUse(':32100')}`,
      'dual-stack',
    ],
  ])('%s', (text, reason) => {
    const { faults, report } = diagnosed(text.includes('32100') ? text : held(text));
    expect(faults).toEqual([]);
    expect(report.setAside).toMatchObject([{ count: 1, reason: expect.stringContaining(reason) }]);
  });

  test('even where it is all that the input holds', () => {
    expect(diagnosed(`${RUST}\n$ ./meter\n${RUST}\n${RUST}`).report.setAside).toMatchObject([
      { line: 1 },
      { line: 3, program: 'meter', count: 2 },
    ]);
  });
});
