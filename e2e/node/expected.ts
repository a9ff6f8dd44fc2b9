// What must hold on the machine. `npm run test:node` checks it live, and `npm test` against the recording.
import assert from 'node:assert/strict';
import { isFault, type Finding } from '@/lib/model/finding';
import type { NodeView, Owner } from '@/lib/model/node-view';
import type { Socket } from '@/lib/model/socket-table';

type Scenario = {
  /** Every fault in the cluster, as `kind component`. */
  faults: string[];
  /** Where each owner of these ports runs. */
  owners: Record<string, string[]>;
  /** What the findings must name. */
  mentions?: string[];
};

const KUBE_PROXY = 'kube-system/kube-proxy-worker';
const HOST = {
  'tcp/22': ['ssh.service'],
  'tcp/53': ['systemd-resolved.service'],
  'tcp/111': ['init.scope', 'rpcbind.service'],
  'udp/68': ['systemd-networkd.service'],
  'udp/323': ['chrony.service'],
  'udp/8472': ['kernel'],
};
const NODE = {
  ...HOST,
  'tcp/10250': ['kubelet.service'],
  'tcp/8123': ['default/listener'],
  'udp/8125': ['default/listener'],
};

export const SCENARIOS = {
  healthy: { faults: [], owners: { ...NODE, 'tcp/10249': [KUBE_PROXY], 'tcp/10256': [KUBE_PROXY] } },
  'kube-proxy never starts': { faults: ['missing-component kube-proxy'], owners: { ...NODE, 'tcp/10256': [] } },
  'default ports collide': {
    faults: ['port-conflict kube-proxy'],
    owners: { ...NODE, 'tcp/10249': [KUBE_PROXY], 'tcp/10256': ['kube-system/node-problem-detector'] },
    mentions: ['node-problem-detector', '127.0.0.1:10256'],
  },
  'split kube-proxy': {
    faults: ['duplicate-owner kube-proxy'],
    owners: { ...NODE, 'tcp/10249': [KUBE_PROXY], 'tcp/10256': ['kube-proxy.service'] },
    mentions: [KUBE_PROXY, 'kube-proxy.service'],
  },
  'ready but unbound': {
    faults: ['bind-failure kube-proxy'],
    owners: { ...NODE, 'tcp/10249': [KUBE_PROXY], 'tcp/10256': [] },
    mentions: ['FailedToStartProxierHealthcheck'],
  },
  'kubelet will not start': {
    faults: ['localhost-unbindable', 'missing-component kubelet'],
    owners: { ...HOST, 'tcp/10250': [] },
    mentions: ['::1'],
  },
} satisfies Record<string, Scenario>;
export type ScenarioName = keyof typeof SCENARIOS;

const placeOf = ({ pod, unit, orphan }: Owner) => (orphan ? 'orphan' : pod ? `${pod.namespace}/${pod.name}` : unit);
const distinct = <T>(values: T[]) => [...new Set(values)].sort();

export function assertScenario(name: ScenarioName, { listeners }: NodeView, findings: Finding[]) {
  const { faults, owners, mentions = [] }: Scenario = SCENARIOS[name];
  const places = (sockets: typeof listeners) =>
    distinct(sockets.flatMap((socket) => (socket.kernel ? 'kernel' : socket.owners.map(placeOf))));
  const unnamed = listeners.filter((socket) => places([socket]).length === 0 || !places([socket]).every(Boolean));
  assert.deepEqual(unnamed, []);
  for (const [key, expected] of Object.entries(owners)) {
    const found = places(listeners.filter(({ protocol, port }) => `${protocol}/${port}` === key));
    assert.deepEqual({ [key]: found }, { [key]: expected });
  }

  const found = findings.filter(isFault);
  assert.deepEqual(found.map(({ kind, component = '' }) => `${kind} ${component}`.trim()).sort(), faults);
  for (const { node } of found) assert.equal(node, 'worker');
  for (const text of mentions) assert.ok(JSON.stringify(found).includes(text), `No finding names ${text}`);
}

/** With NET_ADMIN the agent reads everything, and finds the hostPort's rule but not the NodePort's, which is kube-proxy's. */
export function assertReadAll({ unread, forwarding, tunnels }: NodeView) {
  // While a component lacks a port, the agent also says that Debian 12's kernel lists no bound sockets.
  assert.deepEqual(
    unread?.filter(({ part }) => part !== 'bound'),
    [],
  );
  assert.deepEqual(tunnels, [{ name: 'tunnel', kind: 'vxlan', port: 8472 }]);
  assert.deepEqual(
    forwarding?.rules.map(({ madeBy, port, toAddress, toPort }) => `${madeBy} ${port} to ${toAddress}:${toPort}`),
    ['portmap 8080 to 10.244.0.2:80'],
  );
}

export function assertReadAllButRules({ unread }: NodeView) {
  assert.deepEqual(
    unread?.map(({ part }) => part),
    ['forwarding'],
  );
}

/** `ss` is the output of `ss -tulpne`. It is read here, so that no fault of Portlight's own parser can hide one of the agent. */
export function assertEqualsSs(listeners: Socket[], ss: string) {
  const rows = [...ss.matchAll(/^(tcp|udp) +\S+ +\d+ +\d+ +(\S+):(\d+) .*$/gm)].map(([row, protocol, local, port]) => {
    const address = local!.replace(/%.*|[[\]]/g, '').replace('*', '::');
    const pids = distinct([...row.matchAll(/pid=(\d+)/g)].map(([, pid]) => Number(pid)));
    return `${protocol} ${address} ${port} inode ${/ino:(\d+)/.exec(row)![1]} pids ${pids}`;
  });
  const sockets = listeners.map(
    ({ protocol, address, port, inode, owners }) =>
      `${protocol} ${address} ${port} inode ${inode} pids ${distinct(owners.map(({ pid }) => pid))}`,
  );
  assert.deepEqual(sockets.sort(), rows.sort());
}
