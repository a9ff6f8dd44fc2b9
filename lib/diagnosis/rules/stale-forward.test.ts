import { expect, it } from 'vitest';
import { rule, web, withRules } from '@/lib/diagnosis/forwarding.fixture';
import { diagnose, proc, socket } from '@/lib/diagnosis/node.fixture';

const DEAD = rule('10.0.0.5', 0);
const OWN = rule('10.0.0.9', 1);
const outline = (view) => diagnose(view).map(({ kind, severity }) => `${kind} ${severity}`);

it('names the rule, the dead address, the pod that loses and the command that deletes the rule', () => {
  const [finding, ...more] = diagnose(withRules([DEAD, OWN], { pods: [web()] }));
  expect(more).toEqual([]);
  expect(finding).toMatchObject({
    title: 'A stale hostPort rule takes port 8080 from web',
    severity: 'critical',
    fix: 'sudo iptables-nft -t nat -D CNI-DN-0 -p tcp --dport 8080 -j DNAT --to-destination 10.0.0.5:80',
  });
  expect(finding.summary).toMatch(/CNI-DN-0.*10\.0\.0\.5:80.*pod apps\/web-x1 \(10\.0\.0\.9\)/);
  expect(finding.remedy.endsWith(finding.fix)).toBe(true);
});

it.each([
  ["behind the new pod's", withRules([rule('10.0.0.9', 0), rule('10.0.0.5', 1)], { pods: [web()] }), 'warning'],
  ['with no successor', withRules([DEAD]), 'warning'],
  ['where the new pod has no rule', withRules([DEAD], { pods: [web()] }), 'critical'],
  ['over a listener', withRules([DEAD], { listeners: [socket(8080, proc('app', 9))] }), 'critical'],
  [
    'beside its successor, with other pods unknown',
    withRules([DEAD, OWN], { pods: [web()], allPods: false }),
    'critical',
  ],
  ['ahead of a second rule, with no pod in sight', withRules([DEAD, OWN], { allPods: false }), 'critical'],
])('is one finding %s', (_, view, severity) => expect(outline(view)).toEqual([`stale-forward ${severity}`]));

it.each([
  ["a pod's own rule", withRules([OWN], { pods: [web()] })],
  ['a terminating pod', withRules([OWN], { pods: [web({ terminating: true })] })],
  ['a pod whose status has no address yet', withRules([OWN], { pods: [web({ ips: undefined, phase: 'Pending' })] })],
  [
    'a dual-stack pod',
    withRules([OWN, rule('fd00::9', 2, { family: 'ipv6' })], { pods: [web({ ips: ['10.0.0.9', 'fd00::9'] })] }),
  ],
  ['pods that cannot be listed', withRules([OWN], { allPods: false })],
  [
    'one port on two addresses',
    withRules(
      [
        { ...DEAD, address: '192.0.2.10' },
        { ...OWN, address: '192.0.2.11' },
      ],
      { allPods: false },
    ),
  ],
  ["Docker's own container", withRules([rule('172.17.0.2', 0, { madeBy: 'docker' })])],
  ['a silent agent', withRules([DEAD], { sight: 'stale', node: undefined })],
])('is quiet for %s', (_, view) => expect(outline(view).filter((each) => !each.startsWith('agent'))).toEqual([]));
