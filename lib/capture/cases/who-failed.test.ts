import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { BASE, diagnosed, expectFinding, healthy, inUse, ssTable } from '@/lib/capture/captures.fixture';

const klog = (pid, endpoint) => `F0611 10:00:00.000001 ${pid} main.go:12] ${inUse(endpoint)}`;
const listed = (text, ...more) => `${text}\n$ sudo ss -tulpn\n${healthy(...more)}`;
const service = (nodePort) =>
  dump({ kind: 'Service', metadata: { name: 'front', namespace: 'shop' }, spec: { ports: [{ nodePort }] } });

describe("the port's usual user is not blamed where the text names another program", () => {
  test.each([
    [`me@n1:~$ sudo /opt/probe/bin/netprobe serve\n${klog(7000, ':10256')}`, 'netprobe'],
    [`# ./netprobe -v\nstarting metrics server failed: ${inUse(':10256')}`, 'netprobe'],
    [`$ cd /srv && DEBUG=1 netprobe\n${inUse(':10256')}`, 'netprobe'],
    [`$ journalctl -o cat -u netprobe.service\n${inUse(':10256')}`, 'netprobe'],
    [`$ docker logs --tail 5 netprobe\n${inUse(':10256')}`, 'netprobe'],
    [`$ tail /var/log/netprobe/error.log\n${inUse(':10256')}`, 'netprobe'],
    [`$ kubectl -n ops logs ds/netprobe\n${inUse(':10256')}`, 'netprobe'],
    [`* \`kubectl logs -n ops netprobe-x -c main\`\n\`\`\`\n${inUse(':10256')}\n\`\`\``, 'ops/netprobe-x'],
    [`$ java -Xmx1g -jar netprobe.jar\nFailed to bind to /0.0.0.0:10256: Address already in use`, 'netprobe.jar'],
    [`$ docker run --rm --net host -v /a:/b registry.example/ops/netprobe:1.2\n${inUse(':10256')}`, 'netprobe'],
    [`$ go run ./cmd/netprobe\n${inUse(':10256')}`, 'netprobe'],
    [`\`./kubectl logs --namespace=ops netprobe-x\`\n\n\`${inUse(':10256')}\``, 'ops/netprobe-x'],
    [`● netprobe.service - Probe\nJun 11 10:00:00 n1 sh[7000]: ${inUse(':10256')}`, 'netprobe'],
    [`level=info msg="Starting netprobe" version=1.2\nlevel=error err="${inUse(':10256')}"`, 'netprobe'],
    [`level=error caller=disk_exporter.go:52 err="${inUse(':10256')}"`, 'disk_exporter'],
    [`failed to listen on secure address: ${inUse(':10256')}`, 'kube-rbac-proxy'],
    [`netprobe: ${inUse(':10256')}`, 'netprobe'],
    [`netprobe-1  | ${inUse(':10256')}`, 'netprobe'],
    [JSON.stringify({ level: 'error', app: 'netprobe', error: inUse(':10256') }), 'netprobe'],
    [`${klog(7000, ':10256')}\n$ ps -ef | grep 7000\nroot 7000 1 0 08:00 ? 00:00:02 /usr/bin/netprobe`, 'netprobe'],
    ['Error: listen EADDRINUSE: address already in use :::10256', 'an unnamed program'],
    [
      "[Errno 98] error while attempting to bind on address ('0.0.0.0', 10256): address already in use",
      'an unnamed program',
    ],
  ])('%s', (text, name) =>
    expectFinding(
      listed(text),
      { kind: 'port-conflict', holder: 'kube-proxy', move: 'claimant' },
      `${name} cannot bind`,
    ),
  );

  test.each([
    `$ hostname\nn1\n${inUse(':10256')}`,
    `healthz: ${inUse(':10256')}`,
    `n1: ${inUse(':10256')}`,
    `$ ./start.sh\n${inUse(':10256')}`,
  ])('and is only a guess in %s', (text) =>
    expectFinding(listed(text), { kind: 'bind-failure' }, 'probably kube-proxy'),
  );
});

describe("a process whose pid is the holder's collides with itself", () => {
  test.each([
    [klog(900, ':7070'), 'meter'],
    [`Jun 11 10:00:00 n1 meter[900]: ${inUse('127.0.0.1:7070')}`, 'meter'],
    ['Jun 11 10:00:00 n1 meter.py[900]: cannot bind to port 7070: Address already in use', 'python3'],
    ['2026/06/11 10:00:00 [emerg] 900#900: bind() to 0.0.0.0:7070 failed (98: Address already in use)', 'nginx'],
    [JSON.stringify({ pid: 900, msg: 'listen EADDRINUSE: address already in use :::7070' }), 'node'],
    [`E0611 10:00:00.000001 900 server.go:1] "Failed to listen and serve" err="${inUse(':7070')}"`, 'k3s-server'],
  ])('%s', (line, holder) =>
    expectFinding(`${line}\n${ssTable(`tcp [::]:7070 ${holder}/900`)}`, { kind: 'bind-failure' }, 'itself'),
  );

  test('but not by another pid', () =>
    expectFinding(listed(klog(601, ':10256')), { kind: 'bind-failure' }, 'second copy'));
  test("nor by a container's pid 1", () =>
    expectFinding(listed(klog(1, ':111'), 'tcp 0.0.0.0:111 systemd/1'), { kind: 'port-conflict' }));
});

describe("a program's own outbound connection is a clash of source ports", () => {
  test.each([
    [
      `Jun 11 10:00:00 n1 envoy[70]: cannot bind '0.0.0.0:41000': Address already in use`,
      'ESTAB 0 0 10.0.0.4:41000 10.0.0.9:443 users:(("envoy",pid=900,fd=3))',
    ],
    [
      `Jun 11 10:00:00 n1 java[900]: Failed to bind to /0.0.0.0:41000: Address already in use`,
      'tcp 0 0 10.0.0.4:41000 10.0.0.9:50010 ESTABLISHED 900/java',
    ],
    [
      `"Failed to listen and serve" err="${inUse(':10250')}"`,
      'tcp ESTAB 0 0 10.0.0.4:10250 10.0.0.9:6443 users:(("kubelet",pid=900,fd=3))',
    ],
    [
      `$ etcd\n${inUse('127.0.0.1:2380')}`,
      'etcd 900 root 9u IPv4 77 0t0 TCP 127.0.0.1:2380->127.0.0.1:2379 (ESTABLISHED)',
    ],
  ])('%s', (error, row) =>
    expectFinding(`${error}\n${row}\n`, { kind: 'port-conflict', move: 'holder' }, 'ip_local_reserved_ports'),
  );
});

describe('"in use" on a free port', () => {
  test.each([
    'port 80 is already in use. Please check the flag --http-port',
    'gateway: Port 443 was already in use',
    'ERROR: udp port 53 is taken',
  ])('points at a privilege: %s', (line) =>
    expectFinding(listed(line), { kind: 'bind-failure', remedy: expect.stringContaining('NET_BIND_SERVICE') }),
  );

  test.each([inUse(':80'), 'Port 8080 was already in use', 'Bind for 0.0.0.0:80 failed: port is already allocated'])(
    'but not in %s',
    (line) =>
      expectFinding(listed(line), { kind: 'bind-failure', remedy: expect.not.stringContaining('NET_BIND_SERVICE') }),
  );
});

describe.each(['kube-proxy', 'openshift', 'kube-router', 'k3s-agent', 'some-new-proxy'])(
  'where %s is the service proxy',
  (name) => {
    const sockets = ssTable(BASE[0], `tcp [::]:10256 ${name}/600`, `tcp [::]:31500 ${name}/600`);

    test('its socket on a NodePort shadows nothing', () =>
      expect(diagnosed(sockets + service(31500)).faults).toEqual([]));

    test.each([
      inUse(':31500'),
      'Error: listen EADDRINUSE: address already in use 0.0.0.0:31500',
      'Serving on port 31500\nOSError: [Errno 98] Address already in use',
    ])('another program loses to the NodePort: %s', (line) => {
      expectFinding(`${line}\n${sockets}`, { kind: 'port-conflict', move: 'claimant' }, 'NodePort range');
      expectFinding(
        `${line}\n${sockets}${service(31500)}`,
        { kind: 'port-conflict' },
        'Service shop/front has it as a NodePort',
      );
    });
  },
);

describe("the holder's pod", () => {
  const pod = (name, container, state) =>
    dump({
      kind: 'Pod',
      metadata: { name, namespace: 'ops' },
      spec: { nodeName: 'n1', hostNetwork: true, containers: [{ name: 'main', ...container }] },
      status: {
        phase: 'Running',
        containerStatuses: [
          { name: 'main', ready: !state, restartCount: state ? 3 : 0, state: state ?? { running: {} } },
        ],
      },
    });
  const declares = { ports: [{ containerPort: 9808 }] };
  const probes = { livenessProbe: { httpGet: { port: 9808 } } };
  const crashing = pod('files-x', declares, { waiting: { reason: 'CrashLoopBackOff' } });
  const sockets = healthy('tcp [::]:9808 livenessprobe/900');

  test.each([declares, probes])('is the one running pod with %j', (container) =>
    expectFinding(
      sockets + crashing + pod('disks-x', container),
      { kind: 'port-conflict' },
      'probably pod ops/disks-x',
      'ops/files-x',
    ),
  );

  test('is named where the owner could not be read', () => {
    expectFinding(
      `${inUse(':9808')}\n${healthy('tcp [::]:9808')}${pod('disks-x', probes)}`,
      { kind: 'bind-failure' },
      'probably pod ops/disks-x',
    );
  });

  test.each([
    ['two pods could be it', sockets + crashing + pod('disks-x', declares) + pod('tapes-x', probes)],
    [
      'its cgroup is a unit',
      `${sockets.trimEnd()} ino:7 cgroup:/system.slice/probe.service\n${crashing}${pod('disks-x', declares)}`,
    ],
  ])('is not named where %s', (_, text) => {
    const { faults } = diagnosed(text);
    expect(faults).not.toEqual([]);
    expect(JSON.stringify(faults)).not.toContain('probably pod');
  });
});

describe('a port that the user names', () => {
  const text = healthy('tcp 0.0.0.0:179 bgpd/900') + service(31500);
  test.each([
    [179, [{ kind: 'port-conflict', holder: 'bgpd' }], 'held by bgpd (pid 900)'],
    [10250, [], 'held by kubelet'],
    [31500, [], 'Service shop/front has NodePort'],
    [7070, [], 'Nothing listens on it (tcp)'],
  ])('%i', (port, faults, answer) => {
    expect(diagnosed(text, [{ port }])).toMatchObject({
      faults,
      report: { ports: [{ node: 'n1', port, uses: [expect.stringContaining(answer)] }] },
    });
  });

  test('may be held by a connection', () => {
    expect(diagnosed('TIME-WAIT 0 0 10.0.0.4:41000 10.0.0.9:443\n', [{ port: 41000 }]).faults).toMatchObject([
      { holder: 'an outbound connection' },
    ]);
  });
});
