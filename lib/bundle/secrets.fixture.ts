// Every format that an import reads, with a marker wherever people or programs can write any text.
import { dump } from 'js-yaml';
import { healthy, inUse } from '@/lib/capture/captures.fixture';
import { json } from './bundle.fixture';

/** Without a digit, since digits are masked in a probe's reply. */
export const MARKER = 'swordfish';
const DSN = `--dsn=postgres://mon:${MARKER}@db`;
const ERROR = `run ${DSN} failed: ${inUse(':22')} (token=${MARKER})`;
const PENDING = `0/2 nodes are available: 1 extender ${DSN} failed, 1 node(s) didn't have free ports`;
const HEALTH_CHECK = `node n1 failed to start healthcheck "shop/web" on port 31000: ${ERROR}`;

const metadata = (name, more?) => ({
  name,
  namespace: 'shop',
  annotations: { note: DSN, 'kubectl.kubernetes.io/last-applied-configuration': json({ token: MARKER }) },
  finalizers: [MARKER],
  managedFields: [{ manager: MARKER }],
  ...more,
});

const container = {
  name: 'main',
  workingDir: `/${MARKER}`,
  command: [DSN],
  args: [DSN],
  env: [{ name: 'DSN', value: DSN }],
  ports: [{ containerPort: 22 }],
  readinessProbe: { httpGet: { port: 22, path: `/?token=${MARKER}`, httpHeaders: [{ name: 'Key', value: MARKER }] } },
};
const pod = (name, nodeName, status) => ({
  kind: 'Pod',
  metadata: metadata(name, { labels: { token: MARKER } }),
  spec: { nodeName, hostNetwork: true, containers: [container], volumes: [{ name: MARKER }] },
  status: { message: DSN, ...status },
});
const failed = { reason: 'Error', message: `${DSN}\n${ERROR}` };

/** Kind, name, reason and message. */
const EVENTS = [
  ['Node', 'n1', 'KubeletSetupFailed', `proxyconnect http://me:${MARKER}@proxy:3128 failed`],
  ['Node', 'n1', 'Starting', `Starting kubelet with ${DSN}`],
  ['Node', 'n1', 'MonitorFailed', ERROR],
  ['Node', 'n1', 'FailedToStartMetricServer', `${DSN}: bind: address already in use`],
  ['Node', 'n1', 'FailedToStartProxierHealthcheck', `cannot listen on :10256 with ${DSN}`],
  ['Service', 'web', 'FailedToStartServiceHealthcheck', HEALTH_CHECK],
  ['Pod', 'web', 'FailedPostStartHook', ERROR],
  ['Pod', 'web', 'FailedCreatePodSandBox', `failed to create pod sandbox: ${ERROR}`],
  ['Pod', 'late', 'FailedScheduling', PENDING],
];
const eventRows = (kind, name) =>
  EVENTS.filter((event) => event[0] === kind && event[1] === name)
    .map(([, , reason, message]) => `  Warning  ${reason}  9s  kubelet, n1  ${message}`)
    .join('\n');

const RULE = { protocol: 'tcp', port: 22, toPort: 23, madeBy: 'other', backend: 'iptables', table: 'nat', order: 0 };
const TABLE = {
  listeners: [{ protocol: 'tcp', address: '::', port: 22, owners: [{ pid: 400, name: 'sshd', cmdline: DSN }] }],
  forwarding: { rules: [{ ...RULE, chain: 'PREROUTING', args: ['-m', 'comment', '--comment', DSN] }] },
};

const OBJECTS = [
  { kind: 'Node', metadata: metadata('n1'), status: { conditions: [{ type: 'Ready', status: 'True', message: DSN }] } },
  pod('web', 'n1', {
    phase: 'Running',
    containerStatuses: [{ name: 'main', state: { waiting: failed }, lastState: { terminated: failed } }],
  }),
  pod('late', undefined, { conditions: [{ type: 'PodScheduled', reason: 'Unschedulable', message: PENDING }] }),
  { kind: 'Service', metadata: metadata('web'), spec: { selector: { a: MARKER }, ports: [{ nodePort: 30080 }] } },
  { kind: 'SocketTable', metadata: metadata('n1'), spec: TABLE },
  { kind: 'Secret', metadata: metadata(MARKER), stringData: { password: MARKER } },
  ...EVENTS.flatMap(([kind, name, reason, message]) => [
    { kind: 'Event', metadata: metadata(undefined), involvedObject: { kind, name }, reason, message, action: DSN },
    { kind: 'Event', metadata: metadata('a.1'), regarding: { kind, name }, reason: `${reason} ${DSN}`, note: message },
  ]),
].map((object) => ({ apiVersion: 'v1', ...object }));
const LIST = { apiVersion: 'v1', items: OBJECTS, kind: 'List' };

const DESCRIBED_METADATA = `Annotations:  note: ${DSN}\n              last:\n                {"token":"${MARKER}"}`;
const DESCRIPTIONS = `Name:  n1
Roles:  <none>
${DESCRIBED_METADATA}
Conditions:
  Ready  False  Mon, 02 Mar 2026  KubeletNotReady  ${DSN}
Events:
${eventRows('Node', 'n1')}
${['web', 'late']
  .map(
    (name) => `Name:  ${name}
Namespace:  shop
Node:  ${name === 'web' ? 'n1/10.0.0.1' : '<none>'}
Labels:  token=${MARKER}
${DESCRIBED_METADATA}
Message:  ${DSN}
IP:  10.0.0.1
Containers:
  main:
    Port:  22/TCP
    Host Port:  22/TCP
    Args:
      Reason: ${DSN}
      Container ID: ${DSN}
    State:  Terminated
      Reason:  Error
      Message:  ${ERROR}
    Environment:
      DSN:  ${DSN}
Events:
${eventRows('Pod', name)}`,
  )
  .join('\n')}`;

const IPTABLES_RULE = `-A PREROUTING -p tcp -m tcp --dport 22 -m comment --comment "${DSN}" -m string --string "${MARKER}" --algo bm -j REDIRECT --to-ports 23`;

function scriptOutput(lines) {
  const all = ['portlight-scan 1 begin n1', ...lines, 'listed 0', 'selected', 'finished'];
  return `${all.join('\n')}\nportlight-scan 1 end ${all.length} ${all.join('').replaceAll(' ', '').length}\n`;
}
const stat = (pid, name) => `stat ${pid} ${pid} (${name}) S 0${' 0'.repeat(15)} 1 0 100 0`;
const reply = (lines) => lines.map((line) => `reply 127.0.0.1 10248 /healthz ${line}`.replace(/ $/, '%20'));

const savedEvent = ([kind, name, reason, message]) => ({
  ...{ id: `${kind}/${name}/${reason}/${message}`, node: 'n1', object: { kind, name } },
  ...{ warning: true, reason, message, count: 1 },
});
const savedPod = { namespace: 'shop', name: 'late', hostNetwork: true, phase: 'Pending', terminating: false };

/** Each with a text that the import must hold, which shows that the format was read. */
export const FORMATS = {
  prompts: [`root@n1:~# PASSWORD=${MARKER} ./meter ${DSN}\n${ERROR}\nMy password is ${MARKER}.\n`, 'meter'],
  ss: [`$ sudo KEY=${MARKER} ss -tulpn # ${DSN}\n${healthy()}tcp LISTEN 0 128 *:99999 *:* ${DSN}\n`, 'kube-proxy'],
  netstat: [`tcp 0 0 0.0.0.0:81 0.0.0.0:* LISTEN 9/meter ${DSN}\n`, 'meter'],
  lsof: [`meter 9 ${MARKER} 3u IPv4 81 0t0 TCP *:81 (LISTEN)\n`, 'meter'],
  ps: [`UID PID PPID C STIME TTY TIME CMD\nroot 600 1 0 10:00 ? 00:00:01 /bin/kube-proxy ${DSN}\n`, 'kube-proxy'],
  pgrep: [`$ pgrep -a kube\n600 kube-proxy ${DSN}\n`, 'kube-proxy'],
  sysctl: [`kernel.core_pattern = |/bin/x ${DSN}\nnet.ipv4.ip_local_port_range = 20000 60999\n`, '20000'],
  'iptables-save': [`# ${DSN}\n*nat\n:PREROUTING ACCEPT [0:0]\n${IPTABLES_RULE}\nCOMMIT\n`, '"toPort":23'],
  'iptables-list': [
    `Chain PREROUTING (policy ACCEPT)\ntarget prot opt source destination\nREDIRECT tcp -- 0.0.0.0/0 0.0.0.0/0 tcp dpt:22 /* ${DSN} */ STRING match "${MARKER}" ALGO name bm redir ports 23\n`,
    '"toPort":23',
  ],
  nft: [
    `table ip nat {\n comment "${DSN}"\n chain pre {\n type nat hook prerouting priority dstnat;\n tcp dport 22 log prefix "${MARKER}" redirect to :23 comment "${DSN}"\n }\n}\n`,
    '"toPort":23',
  ],
  'ip-link': [
    `4: vx0: <BROADCAST,UP,LOWER_UP> mtu 1450 state UNKNOWN\n    vxlan id 1 dstport 8472 ttl auto\n    alias ${DSN}\n`,
    '8472',
  ],
  journal: [`Mar 02 09:00:00 n1 meter[9]: ${DSN}\nMar 02 09:00:00 n1 meter[9]: ${ERROR}\n`, 'meter'],
  'json-log': [`${JSON.stringify({ level: 'error', dsn: DSN, msg: ERROR })}\n`, inUse(':22')],
  traceback: [
    `Traceback:\n  File "a.py", line 3\n    run("${DSN}")\nOSError: [Errno 98] Address already in use: ${DSN}\n`,
    'setAside":[{',
  ],
  'dump-json': [json(LIST), 'KubeletSetupFailed'],
  'dump-yaml': [dump(LIST, { noArrayIndent: true, noRefs: true }), 'KubeletSetupFailed'],
  'broken-dump': [`apiVersion: v1\nkind: Pod\nmetadata:\n  name: *${MARKER}\n${healthy()}`, 'broken'],
  describe: [DESCRIPTIONS, 'KubeletSetupFailed'],
  events: [
    EVENTS.map(
      ([kind, name, reason, message]) => `9s  Warning  ${reason}  ${kind.toLowerCase()}/${name}  ${message}`,
    ).join('\n'),
    'KubeletSetupFailed',
  ],
  'scan-output': [
    scriptOutput([
      ...['time 1772443800', 'order LE', 'btime 1772440000', `out hosts 127.0.0.1 localhost # ${DSN}`, 'out hosts 0'],
      'socket tcp 0: 0100007F:2808 00000000:0000 0A 00000000:00000000 00:00000000 00000000 0 0 77 1',
      ...[stat(1, 'systemd'), stat(500, 'kubelet'), 'holds 500 77', 'instance 500'],
      ...['*nat', IPTABLES_RULE, 'COMMIT', '0'].map((line) => `out iptables:ip ${line.replace('*', '%2A')}`),
      ...reply(['HTTP/1.1 500 No', `Set-Cookie: ${MARKER}`, '', `{"error":"${DSN}"}`, 'curl 0']),
    ]),
    '"keys":["error"]',
  ],
  'saved-scan': [
    json({
      ...{ kind: 'PortlightScan', version: 1, scannedAt: '2026-03-02T09:30:00.000Z' },
      nodes: [{ name: 'n1', pods: [], events: EVENTS.slice(0, -1).map(savedEvent), spec: TABLE }],
      pendingPods: [{ ...savedPod, ports: [], containers: [], unschedulable: PENDING }],
    }),
    'KubeletSetupFailed',
  ],
};

const text = (format) => FORMATS[format][0];
const ofKind = (kind) => json({ kind: 'List', items: OBJECTS.filter((object) => object.kind === kind) });

/** The same in the layouts of collecting tools, whose files are read in other ways. */
export const BUNDLES = {
  sos: {
    'sosreport-n1-2026-03-02-abc/sos_commands/networking/ss_-peaonmi': text('ss'),
    'sosreport-n1-2026-03-02-abc/sos_commands/process/ps_auxwww': text('ps'),
    'sosreport-n1-2026-03-02-abc/sos_commands/logs/journalctl_--no-pager': text('journal'),
    'sosreport-n1-2026-03-02-abc/etc/environment': DSN,
  },
  troubleshoot: {
    'b/cluster-resources/nodes.json': ofKind('Node'),
    'b/cluster-resources/pods/shop.json': ofKind('Pod'),
    'b/cluster-resources/events/shop.json': ofKind('Event'),
    'b/cluster-resources/pods/logs/shop/web/main.log': text('json-log'),
    'b/host-collectors/run-host/ss.txt': healthy(),
    'b/host-collectors/run-host/ss-info.json': json({ command: `ss -tulpn # ${DSN}`, error: DSN }),
  },
  'cluster-info dump': {
    'dump/nodes.json': ofKind('Node'),
    'dump/shop/pods.json': ofKind('Pod'),
    'dump/shop/events.json': ofKind('Event'),
    'dump/shop/web/logs.txt': `==== START logs for container main of pod shop/web ====\n${ERROR}\n`,
  },
};
