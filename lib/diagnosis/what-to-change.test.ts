import { expect, test } from 'vitest';
import {
  crashing,
  diagnose,
  HEALTHY,
  inPod,
  inUnit,
  KUBELET_SOCKETS,
  live,
  pod,
  proc,
  PROXY,
  PROXY_METRICS,
  socket,
} from './node.fixture';

const remedyOf = (view) =>
  diagnose(view)
    .map(({ remedy }) => remedy)
    .join('\n');
const squatting = (place, pods = []) =>
  live([...KUBELET_SOCKETS, PROXY_METRICS, socket(10256, proc('agent', 4321, place))], { instances: [PROXY], pods });
const inside = (rest) => squatting(inPod(pod('monitor', [])), [pod('monitor', [], rest)]);

test.each([
  ['agent (DaemonSet apps/monitor)', inside({})],
  ['agent (Deployment apps/front)', inside({ workload: { kind: 'Deployment', name: 'front' } })],
  [
    'agent (static pod apps/monitor)',
    inside({ workload: undefined, staticUid: 's', name: 'monitor-node', node: 'node' }),
  ],
  ['agent (pod apps/monitor-x1)', inside({ workload: undefined })],
  ['agent (probably DaemonSet apps/agent)', squatting({}, [pod('agent', [10256])])],
  ['agent (unit agent.service)', squatting(inUnit('agent.service'))],
  ['agent', squatting({})],
])('the holder that should move is %s', (named, view) => {
  expect(remedyOf(view)).toContain(`Move ${named} to another port`);
  expect(remedyOf(view)).not.toContain('4321');
});

test('the pod that should give way is named by its workload', () => {
  const pods = [crashing(pod('late', [10250]))];
  expect(remedyOf(live(HEALTHY, { pods }))).toContain('Give DaemonSet apps/late another port');
});

test('both sides of a shadowed port are named by what starts them', () => {
  const nginx = socket(8080, proc('nginx', 4321, inUnit('web.service')));
  const view = live([...HEALTHY, nginx], { pods: [pod('edge', [8080], { hostNetwork: false })] });
  expect(remedyOf(view)).toContain(
    'Change the hostPort of DaemonSet apps/edge, or move nginx (unit web.service) to another port',
  );
});
