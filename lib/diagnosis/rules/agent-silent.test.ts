import { expect, it } from 'vitest';
import {
  crashing,
  DETECTOR,
  diagnose,
  HEALTHY,
  kindsOf,
  KUBELET_SOCKETS,
  kubeNode,
  live,
  peers,
  pod,
  proc,
  PROXY_EVENT,
  PROXY_METRICS,
  service,
  socket,
} from '@/lib/diagnosis/node.fixture';

const stale = { sight: 'stale', heardAt: '2026-03-02T09:00:00.000Z' };

it('gives the time of the last heartbeat', () => {
  expect(diagnose(live(HEALTHY, stale))).toMatchObject([{ kind: 'agent-silent', evidence: [{ at: stale.heardAt }] }]);
});

it.each([{ leaving: true }, { platform: 'windows' }, { platform: 'virtual' }])('is not raised for %j', (node) => {
  expect(diagnose(live(HEALTHY, { ...stale, node: kubeNode(node) }))).toEqual([]);
});

it('keeps what the last report shows by itself, under the same id', () => {
  const sockets = [PROXY_METRICS, socket(10256, DETECTOR)];
  expect(diagnose(live(sockets, stale))).toMatchObject([
    { id: diagnose(live(sockets))[0].id, stale: true },
    { kind: 'agent-silent' },
  ]);
});

it('compares the last report with no pod, Service or peer', () => {
  const view = live([...KUBELET_SOCKETS, socket(31400, proc('backupd', 4))], {
    ...stale,
    pods: [crashing(pod('webhook', [10250]))],
  });
  expect(kindsOf([view, ...peers(2, HEALTHY)], { services: [service(31400)] })).toEqual(['agent-silent']);
});

it('lets the last report settle only the errors that came before it', () => {
  const kindsAt = (lastAt) => kindsOf(live(HEALTHY, { ...stale, errors: [{ ...PROXY_EVENT, lastAt }] }));
  expect(kindsAt('2026-03-02T08:00:00Z')).toEqual(['agent-silent']);
  expect(kindsAt('2026-03-02T10:00:00Z')).toEqual(['bind-failure', 'agent-silent']);
});
