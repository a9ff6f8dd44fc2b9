import { expect, it } from 'vitest';
import { rule, web, withRules } from '@/lib/diagnosis/forwarding.fixture';
import {
  bindError,
  diagnose,
  HEALTHY,
  kindsOf,
  KUBELET,
  kubeNode,
  live,
  pod,
  probe,
  proc,
  PROXY,
  service,
  socket,
  tcp,
} from '@/lib/diagnosis/node.fixture';

const DAEMON = proc('backupd', 44);
const services = [service(31400)];
const withHostPort = (sockets, port) => live(sockets, { pods: [pod('gateway', [port], { hostNetwork: false })] });

it('names the listener and the Service', () => {
  expect(diagnose(live([socket('0.0.0.0:31400', DAEMON)]), { services })).toMatchObject([
    { kind: 'shadowed-port', ports: tcp(31400), title: "Service shop/front's NodePort takes port 31400 from backupd" },
  ]);
});

it.each([
  ['iptables', 1],
  ['nftables', 0],
  ['ipvs', 0],
  [undefined, 0],
])('judges a loopback listener in %s mode', (text, count) => {
  const probes = text ? [probe(10249, '/proxyMode', { status: 200, text })] : [];
  expect(diagnose(live([...HEALTHY, socket('127.0.0.1:31400', DAEMON)], { probes }), { services })).toHaveLength(count);
});

it("accepts an old kube-proxy's own socket, an unknown owner and another protocol", () => {
  for (const listener of [socket(31400, PROXY), socket(31400), socket('udp 31400', DAEMON)]) {
    expect(diagnose(live([listener]), { services })).toEqual([]);
  }
});

it.each([
  ['0.0.0.0:80', undefined, 1],
  ['0.0.0.0:80', '192.0.2.10', 1],
  ['192.0.2.11:80', '192.0.2.10', 0],
  ['127.0.0.1:80', undefined, 0],
  ['127.0.0.1:80', '127.0.0.1', 1],
])('judges a listener on %s under a hostPort on %s', (at, hostIP, count) => {
  expect(diagnose(withHostPort([socket(at, DAEMON)], { port: 80, hostIP }))).toHaveLength(count);
});

it("tells kubelet's placeholder from its own port, and leaves it there", () => {
  expect(diagnose(withHostPort([socket(80, KUBELET)], 80))).toEqual([]);
  expect(diagnose(withHostPort(HEALTHY, 10250))).toMatchObject([
    { remedy: expect.stringContaining('Leave kubelet where it is') },
  ]);
});

it('counts an external IP only on the node that has it', () => {
  const view = live([socket('0.0.0.0:22', proc('sshd', 3))], { node: kubeNode() });
  const kindsAt = (address) => kindsOf(view, { services: [service(22, { via: 'external-ip', address })] });
  expect(kindsAt('192.0.2.10')).toEqual(['shadowed-port']);
  expect(kindsAt('192.0.2.99')).toEqual([]);
});

it('gives way to the conflict of an old kube-proxy that wants the socket', () => {
  const view = live([...HEALTHY, socket(31400, DAEMON)], { errors: [bindError(31400, { service: 'shop/front' })] });
  expect(kindsOf(view, { services })).toEqual(['port-conflict']);
});

it("reports a NodePort on another workload's hostPort, but not on that of the Service's own pods", () => {
  const on = (workload, namespace) => live([], { pods: [pod(workload, [31400], { hostNetwork: false, namespace })] });
  expect(diagnose(on('gateway', 'shop'), { services: [service(31400)] })).toMatchObject([
    { kind: 'shadowed-port', title: "Service shop/front's NodePort shares port 31400 with gateway" },
  ]);
  expect(diagnose(on('front', 'shop'), { services: [service(31400)] })).toEqual([]);
});

const APP = socket(8080, proc('app', 9));
const foreign = (rest) => rule('172.17.0.2', 0, { madeBy: 'other', chain: 'PREROUTING', ...rest });
const over = (rest, ...listeners) => withRules([foreign(rest)], { listeners: listeners.length ? listeners : [APP] });

it.each([
  ['A NAT rule takes port 8080 from app', over({})],
  ['A NAT rule takes port 8080 from app', over({ port: 8000, lastPort: 8100 })],
  ['A NAT rule takes port 8080 from app', over({ address: '192.0.2.0/24', toAddress: undefined })],
  ['A Docker rule takes port 8080 from app', over({ madeBy: 'docker', conditions: ['! -i docker0'] })],
  [
    'A firewalld rule takes port 8080 from web',
    withRules([foreign({ madeBy: 'firewalld' }), rule('10.0.0.9', 1)], { pods: [web()] }),
  ],
  [
    "web's hostPort takes port 8080 from app",
    withRules([rule('10.0.0.9', 1, { loopback: true })], {
      pods: [web()],
      listeners: [{ ...APP, address: '127.0.0.1' }],
    }),
  ],
])('reads that %s', (title, view) => {
  expect(diagnose(view)).toMatchObject([{ kind: 'shadowed-port', title }]);
  expect(diagnose(view)[0].evidence.map(({ type }) => type)).toContain('rule');
});

it.each([
  ['an address that only passes through', over({ address: '169.254.169.254' })],
  ["Docker's proxy under its own rule", over({ madeBy: 'docker' }, socket(8080, proc('docker-proxy', 9)))],
  ['a redirect to the same port', over({ toAddress: undefined, toPort: 8080 })],
  ["a redirect to the program's other port", over({ toAddress: undefined }, APP, socket(80, proc('app', 9)))],
  ["the node's own connections", over({ hooks: ['output'] })],
  ['one source', over({ conditions: ['-s 10.1.0.0/16'] })],
  ["pods' traffic", over({ interface: 'cali+' })],
  ['a loopback listener', over({}, { ...APP, address: '127.0.0.1' })],
  ['an IPv6-only listener', over({}, { ...APP, v6Only: true })],
  ['an IPv6 rule and an IPv4 listener', over({ family: 'ipv6' }, { ...APP, address: '0.0.0.0' })],
  ["a rule behind the hostPort's", withRules([rule('10.0.0.9', 0), foreign({ order: 1 })], { pods: [web()] })],
])('is quiet for a rule and %s', (_, view) => expect(diagnose(view)).toEqual([]));
