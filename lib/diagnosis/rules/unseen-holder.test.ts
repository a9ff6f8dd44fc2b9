import { expect, it } from 'vitest';
import {
  diagnose,
  FILTERED,
  HEALTHY,
  kindsOf,
  KUBELET_SOCKETS,
  live,
  peers,
  proc,
  PROXY,
  PROXY_EVENT,
  PROXY_METRICS,
  socket,
} from '@/lib/diagnosis/node.fixture';

const SQUATTER = proc('backupd', 90);
const lacking = (rest, ...more) => [live([...KUBELET_SOCKETS, PROXY_METRICS, ...more], rest), ...peers(2, HEALTHY)];

it('finds a component without a port that its peers hold, and calls the holder unknown', () => {
  expect(diagnose(lacking({}))).toMatchObject([
    {
      kind: 'port-conflict',
      subject: 'kube-proxy',
      title: 'kube-proxy runs without its port 10256, whose holder is unknown',
    },
  ]);
});

it('finds one that holds no port at all', () => {
  const [finding] = diagnose([live(KUBELET_SOCKETS, { instances: [PROXY] }), ...peers(2, HEALTHY)]);
  expect(finding.ports.map(({ port }) => port)).toEqual([10249, 10256]);
});

it('names suspects as no more than that', () => {
  const [{ holder, summary }] = diagnose(lacking({ boundSuspects: [SQUATTER, PROXY] }));
  expect([holder, summary]).toEqual([undefined, expect.stringMatching(/Suspects.*: backupd \(pid 90\)\.$/)]);
});

it('names the holder where the kernel lists its bound socket', () => {
  expect(diagnose(lacking({ bound: [socket('0.0.0.0:10256', SQUATTER)] }))).toMatchObject([
    {
      holder: 'backupd',
      move: 'holder',
      summary: expect.stringContaining('backupd (pid 90) that is bound without listening'),
    },
  ]);
});

it("leaves the component's own error a bind-failure", () => {
  expect(kindsOf(lacking({ errors: [PROXY_EVENT] }))).toEqual(['bind-failure']);
});

it.each([
  ['a component on another port', lacking({}, socket(10266, PROXY))],
  ['an unknown owner', lacking({}, socket(10266))],
  ['a filtered listing', lacking({ complete: FILTERED })],
  ['a pool that has the port switched off', [lacking({})[0], ...peers(2, [...KUBELET_SOCKETS, PROXY_METRICS])]],
  ['a replacement on the port', lacking({}, socket(10256, proc('cilium-agent', 60))).slice(0, 1)],
])('is quiet for %s', (_, views) => expect(diagnose(views)).toEqual([]));
