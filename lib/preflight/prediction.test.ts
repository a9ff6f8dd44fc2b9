// A manifest is checked, then installed by a model of the scheduler and the kernel that shares no code with the ledger.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as fixture from '@/lib/diagnosis/node.fixture';
import { check } from './check';

const { catalog, crashing, diagnose, inPod, inUnit, kubeNode, live, pod, probe, proc, HEALTHY, PROXY } = fixture;

const NODE_IP = '192.0.2.10';
const port = fc.record({ protocol: fc.constantFrom('tcp', 'tcp', 'tcp', 'udp'), port: fc.constantFrom(30080, 30081) });
const portUse = (...vias) =>
  fc
    .record({
      port,
      via: fc.constantFrom(...vias),
      address: fc.constantFrom(undefined, undefined, '127.0.0.1', NODE_IP),
    })
    .map(({ port, via, address }) => ({
      ...port,
      via,
      ...(['probe', 'health-check'].includes(via) && { protocol: 'tcp' }),
      address: isService(via) ? (via === 'external-ip' ? NODE_IP : undefined) : address,
    }));
const isService = (via) => ['node-port', 'health-check', 'external-ip'].includes(via);
const MANIFEST_VIAS = ['host-port', 'container-port', 'probe', 'node-port', 'health-check', 'external-ip'];

const scheduled = ({ via }) => via === 'host-port' || via === 'container-port';
const overlaps = (a, b) => a.protocol === b.protocol && a.port === b.port && (!a.at || !b.at || a.at === b.at);

/** Applies uses to a node in turn. `options.runtime` and `options.oldProxy` open placeholder sockets. */
function install(uses, options) {
  const state = { sockets: [], pods: [], services: [], pendingPods: [], refused: false };
  function bind({ protocol, port, address }, owner) {
    if (state.sockets.some((other) => overlaps(other, { protocol, port, at: address }))) return false;
    return state.sockets.push({ protocol, port, at: address, address: address ?? '::', owners: [owner] });
  }
  for (const [index, { name, ...wanted }] of uses.entries()) {
    const { protocol, port, via, address } = wanted;
    if (via === 'daemon') bind(wanted, proc(name, 1000 + index, inUnit(`${name}.service`)));
    else if (isService(via)) {
      const clashes = ({ ports: [other] }) =>
        via === 'external-ip'
          ? other.via === via && overlaps(other, wanted)
          : other.via !== 'external-ip' && other.port === port;
      if (state.services.some(clashes)) state.refused ||= name === 'new';
      else {
        state.services.push({ namespace: 'shop', name, dualStack: false, ports: [wanted] });
        if (via === 'health-check' || (via === 'node-port' && options.oldProxy)) bind(wanted, PROXY);
      }
    } else {
      const started = pod(name, [{ protocol, port, via, hostIP: address }], { hostNetwork: via !== 'host-port' });
      const taken = state.pods.flatMap(({ ports }) => ports).filter(scheduled);
      if (
        scheduled(wanted) &&
        taken.some((other) => overlaps({ ...other, at: other.hostIP }, { ...wanted, at: address }))
      )
        state.pendingPods.push({ ...started, unschedulable: "1 node(s) didn't have free ports" });
      else if (via === 'host-port') {
        if (options.runtime) bind(wanted, proc(options.runtime, 90, inUnit('runtime.service')));
        state.pods.push(started);
      } else state.pods.push(bind(wanted, proc('main', 1000 + index, inPod(started))) ? started : crashing(started));
    }
  }
  const probes = [probe(10249, '/proxyMode', { status: 200, text: options.mode })];
  const view = live([...HEALTHY, ...state.sockets], { node: kubeNode(), pods: state.pods, probes });
  return { ...state, view, findings: diagnose(view, state) };
}

const scenario = fc.record({
  existing: fc.array(portUse('daemon', 'daemon', ...MANIFEST_VIAS), { minLength: 1, maxLength: 3 }),
  added: portUse(...MANIFEST_VIAS),
  mode: fc.constantFrom('iptables', 'nftables', 'ipvs'),
  runtime: fc.constantFrom(undefined, 'crio', 'conmon', 'docker-proxy', 'cri-dockerd'),
  oldProxy: fc.boolean(),
});

test('check predicts what diagnosis reports once the manifest is running', () => {
  const seen = new Set();
  const property = fc.property(scenario, ({ existing, added, ...options }) => {
    const uses = existing.map((each, index) => ({ ...each, name: ['alpha', 'bravo', 'charlie'][index] }));
    const before = install(uses, options);
    fc.pre(before.findings.length === 0);

    const manifest = isService(added.via)
      ? { kind: 'Service', namespace: 'shop', name: 'new', claims: [added] }
      : { kind: 'DaemonSet', namespace: 'apps', name: 'new', claims: [added], placement: {} };
    const predicted = check({ manifests: [manifest] }, { views: [before.view], services: before.services }, catalog);
    const after = install([...uses, { ...added, name: 'new' }], options);

    // To `check`, a pod that stays Pending and a Service that is refused are conflicts too.
    const kinds = after.findings.map(({ kind }) => (kind === 'shadowed-port' ? kind : 'port-conflict'));
    const worst = (all) => all.toSorted()[0];
    const reported = after.refused ? 'port-conflict' : worst(kinds);
    expect(worst(predicted.findings.map(({ kind }) => kind))).toBe(reported);
    seen.add(after.findings[0]?.kind);
  });
  fc.assert(property, { seed: 10256, numRuns: 1000 });
  expect(seen).toEqual(new Set([undefined, 'port-conflict', 'shadowed-port', 'unschedulable-host-port']));
});
