import { expect, it } from 'vitest';
import { Ledger } from '@/lib/ledger/ledger';
import {
  catalog,
  DETECTOR,
  diagnose,
  HEALTHY,
  kindsOf,
  live,
  probe,
  proc,
  PROXY_EVENT,
  PROXY_METRICS,
  proxyReply,
  socket,
} from './node.fixture';
import { judgeProbes } from './probes';

const OK = { status: 200, text: 'ok' };
const health = (reply) => probe(10256, '/healthz', reply);
const livez = (reply) => probe(10256, '/livez', reply);
const API_SERVER = [socket(6443, proc('kube-apiserver', 30))];
const ETCD = [socket(2381, proc('etcd', 31))];

it.each([
  ['a healthy kube-proxy', HEALTHY, [health(proxyReply(200))], ['healthy'], []],
  ['an old kube-proxy', HEALTHY, [health(proxyReply(200)), livez({ status: 404 })], ['healthy'], []],
  [
    'a stalled sync',
    HEALTHY,
    [health(proxyReply(503, { nodeEligible: true })), livez(proxyReply(503))],
    ['failing', 'failing'],
    ['probe-failing'],
  ],
  [
    'a draining node',
    HEALTHY,
    [health(proxyReply(503, { nodeEligible: false })), livez(proxyReply(200))],
    ['draining', 'healthy'],
    [],
  ],
  [
    'a stall while draining',
    HEALTHY,
    [health(proxyReply(503, { nodeEligible: false })), livez(proxyReply(503))],
    ['failing', 'failing'],
    ['probe-failing'],
  ],
  ['a frozen process', HEALTHY, [health({ error: 'timeout' })], ['failing'], ['probe-failing']],
  [
    'a failing kubelet',
    HEALTHY,
    [probe(10248, '/healthz', { status: 500, text: 'syncloop failed' })],
    ['failing'],
    ['probe-failing'],
  ],
  ['the proxy mode', HEALTHY, [probe(10249, '/proxyMode', { status: 500 })], [], []],
  ['a known stranger', [PROXY_METRICS, socket(10256, DETECTOR)], [health(OK)], ['wrong-responder'], ['port-conflict']],
  ['a stranger that nobody minds', [socket(10256, DETECTOR)], [health(OK)], ['wrong-responder'], []],
  ['an unknown stranger', [socket(10256)], [health(OK)], ['wrong-responder'], ['wrong-responder']],
  ['the right owner with the wrong reply', HEALTHY, [health(OK)], ['wrong-responder'], ['wrong-responder']],
  ['an unknown owner with the right reply', [socket(10256)], [health(proxyReply(200))], ['healthy'], []],
  [
    'a failing replacement',
    [socket(10256, proc('cilium-agent', 6))],
    [health(proxyReply(503))],
    ['failing'],
    ['probe-failing'],
  ],
  ['an API server that wants credentials', API_SERVER, [probe(6443, '/livez', { status: 401 })], ['healthy'], []],
  ["etcd's peer port on 2381", ETCD, [probe(2381, '/health', { error: 'reset' })], [], []],
  ['a failing etcd', ETCD, [probe(2381, '/health', { status: 503, keys: ['health'] })], ['failing'], ['probe-failing']],
  ['an application on 8080', [socket(8080, proc('java', 9))], [probe(8080, '/health', { status: 500 })], [], []],
  ['an unknown owner on 8080', [socket(8080)], [probe(8080, '/health', { status: 500 })], [], []],
])('judges %s', (_, sockets, probes, verdicts, kinds) => {
  const view = live(sockets, { probes });
  expect(
    judgeProbes(new Ledger(view, catalog))
      .map(({ probe }) => probe)
      .map(({ verdict }) => verdict),
  ).toEqual(verdicts);
  expect(kindsOf(view)).toEqual(kinds);
});

it('makes a bind error evidence of an unknown responder', () => {
  const findings = diagnose(live([socket(10256)], { probes: [health(OK)], errors: [PROXY_EVENT] }));
  expect(findings).toMatchObject([
    { kind: 'wrong-responder', evidence: [{ type: 'probe' }, { type: 'socket' }, { count: 7311 }] },
  ]);
});
