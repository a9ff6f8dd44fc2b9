import { expect, it } from 'vitest';
import { rule, web, withRules } from '@/lib/diagnosis/forwarding.fixture';
import { diagnose, kindsOf, live, proc, socket } from '@/lib/diagnosis/node.fixture';

it("finds a running pod's hostPort without a rule", () => {
  expect(diagnose(withRules([], { pods: [web()] }))).toMatchObject([
    {
      kind: 'missing-forward',
      subject: 'apps/web',
      ports: [{ port: 8080 }],
      remedy: expect.stringContaining('portmap'),
    },
  ]);
});

it('does not say that a hostPort without a rule shadows a listener', () => {
  expect(kindsOf(withRules([], { pods: [web()], listeners: [socket(8080, proc('app', 9))] }))).toEqual([
    'missing-forward',
  ]);
});

it.each([
  ['rules that were not read', live([], { pods: [web()] })],
  ['rules that were read in part', withRules([], { pods: [web()], partial: true })],
  ['Cilium', withRules([], { pods: [web()], instances: [proc('cilium-agent', 7)] })],
  ['a pod that is starting', withRules([], { pods: [web({ phase: 'Pending' })] })],
  ['a pod that is ending', withRules([], { pods: [web({ terminating: true })] })],
  ["Docker's rule for the pod", withRules([rule('10.0.0.9', 0, { madeBy: 'docker' })], { pods: [web()] })],
  ["Docker's proxy", withRules([], { pods: [web()], listeners: [socket(8080, proc('docker-proxy', 9))] })],
])('is quiet for %s', (_, view) => expect(diagnose(view)).toEqual([]));
