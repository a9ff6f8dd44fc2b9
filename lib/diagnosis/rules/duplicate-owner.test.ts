import { expect, it } from 'vitest';
import {
  bindError,
  diagnose,
  FILTERED,
  HEALTHY,
  inPod,
  kindsOf,
  live,
  pasted,
  pod,
  proc,
  PROXY,
  PROXY_EVENT,
  socket,
  tcp,
} from '@/lib/diagnosis/node.fixture';

const SECOND = proc('kube-proxy', 900);

it('names both pids when the second copy has no socket', () => {
  const [finding, ...rest] = diagnose(live(HEALTHY, { instances: [PROXY, SECOND] }));
  expect(rest).toEqual([]);
  expect(finding).toMatchObject({
    kind: 'duplicate-owner',
    severity: 'critical',
    title: 'kube-proxy runs twice',
    ports: tcp(10249, 10256),
  });
  expect(finding.summary).toContain('pid 500 holds ports 10249 and 10256; pid 900 holds no port');
  expect(finding.remedy).not.toMatch(/500|900/);
});

it('takes the errors on its ports as evidence, and leaves the others', () => {
  const errors = [PROXY_EVENT, bindError(30080), bindError(9099)];
  const findings = diagnose(
    pasted([socket(10256, PROXY), socket(30080, PROXY), socket(31900, SECOND)], { errors, complete: FILTERED }),
  );
  expect(findings).toMatchObject([
    { kind: 'duplicate-owner', ports: tcp(10256, 30080, 31900) },
    { kind: 'bind-failure', ports: tcp(9099) },
  ]);
  expect(findings[0].evidence).toContainEqual(expect.objectContaining({ type: 'event', count: 7311 }));
});

it('finds copies that share a port through SO_REUSEPORT', () => {
  expect(kindsOf(live([...HEALTHY, socket(10256, SECOND)]))).toEqual(['duplicate-owner']);
});

it('finds copies that one shell started', () => {
  expect(
    kindsOf(
      live(HEALTHY, {
        instances: [
          { ...PROXY, ppid: 7 },
          { ...SECOND, ppid: 7 },
        ],
      }),
    ),
  ).toEqual(['duplicate-owner']);
});

it('counts a parent and its child as one', () => {
  expect(diagnose(live(HEALTHY, { instances: [PROXY, { ...SECOND, ppid: PROXY.pid }] }))).toEqual([]);
});

it('names the orphan by container id, though it is the newer and holds the ports', () => {
  const proxyPod = pod('kube-proxy', []);
  const current = { ...PROXY, ...inPod(proxyPod) };
  const orphan = { ...SECOND, ...inPod(proxyPod, 'dead'.repeat(16)) };
  const parts = { pods: [proxyPod], instances: [current, orphan] };
  const [{ remedy }] = diagnose(live([socket(10256, orphan)], parts));
  expect(remedy).toContain('Stop the stale pid 900');
  expect(remedy).not.toContain('500');
  expect(diagnose(live([socket(10256, orphan)], { ...parts, sight: 'stale' }))[0].remedy).not.toContain('stale');
});

it('counts calico-node by container', () => {
  const calico = pod('calico-node', []);
  const first = [proc('calico-node', 20, inPod(calico)), proc('calico-node', 21, inPod(calico))];
  const leftover = proc('calico-node', 30, inPod(calico, 'dead'.repeat(16)));
  expect(diagnose(live(HEALTHY, { pods: [calico], instances: first }))).toEqual([]);
  expect(diagnose(live(HEALTHY, { pods: [calico], instances: [...first, leftover] }))).toMatchObject([
    { title: 'calico-node runs twice' },
  ]);
});

it('tells hyperkube processes apart by their ports', () => {
  const [kubelet, proxy, other] = [1, 2, 3].map((n) => proc('hyperkube', n * 100));
  const shared = [socket(10250, kubelet), socket(10256, proxy)];
  expect(diagnose(pasted([...shared, socket(10249, proxy)]))).toEqual([]);
  expect(diagnose(pasted([...shared, socket(10249, other)]))).toMatchObject([
    { title: 'kube-proxy runs twice', ports: tcp(10249, 10256) },
  ]);
});

it('accepts a second scheduler on a port of its own, but not one without a port', () => {
  const [first, second] = [proc('kube-scheduler', 20), proc('kube-scheduler', 21)];
  expect(diagnose(live([socket(10259, first), socket(10260, second)]))).toEqual([]);
  expect(kindsOf(live([socket(10259, first)], { instances: [first, second] }))).toEqual(['duplicate-owner']);
});

it('takes API servers that only pasted ps output shows to be in pods, but never two kube-proxies', () => {
  expect(diagnose(pasted(HEALTHY, { instances: [proc('kube-apiserver', 20), proc('kube-apiserver', 21)] }))).toEqual(
    [],
  );
  expect(kindsOf(pasted([], { instances: [PROXY, SECOND], complete: FILTERED }))).toEqual(['duplicate-owner']);
});
