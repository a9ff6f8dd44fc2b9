import assert from 'node:assert/strict';
import { join } from 'node:path';
import { NODE } from '@/e2e/kubelet/cluster';
import { NAMESPACE } from '@/e2e/lab/control-plane';
import { run } from '@/e2e/lab/program';
import { ROOT } from '@/e2e/lab/root';
import { tool } from '@/e2e/lab/tools';
import { waitFor } from '@/e2e/lab/wait';
import { SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import type { SocketTableSpec } from '@/lib/model/socket-table';
import { assertReadAllButRules } from './expected';
import { PATIENCE_MS } from './machine';
import { expectScenario, say } from './observe';
import type { RealNode } from './real-node';

type Pod = { status: { containerStatuses: [{ containerID: string; restartCount: number }] } };

const VALUES = [
  '--set=agent.image.repository=portlight-agent',
  '--set=agent.allowNodeCredentials=true,agent.allowTokenRenewal=true',
];

const helm = ({ plane }: RealNode, major: 3 | 4, ...args: string[]) =>
  run('env', [
    ...[`KUBECACHEDIR=${plane.folder}/cache`, tool(`helm-${major}`), `--kubeconfig=${plane.kubeconfig}`],
    ...[`--namespace=${NAMESPACE}`, ...args],
  ]);

/** The server's pod stays Pending, as there is no volume for its claim. `npm run test:kubelet` runs that pod. */
export const installChart = (real: RealNode, major: 3 | 4, ...flags: string[]) =>
  helm(real, major, 'install', 'portlight', join(ROOT, 'deploy/chart'), ...VALUES, ...flags);

async function agentPods({ plane }: RealNode) {
  const query = `labelSelector=app.kubernetes.io/component=agent&fieldSelector=spec.nodeName=${NODE}`;
  return (await plane.api.get<{ items: Pod[] }>(`/api/v1/pods?${query}`)).items;
}

export async function checkHelm3(real: RealNode) {
  await expectScenario(real, 'healthy', assertReadAllButRules);
  say("ok: installed by Helm 3, the agent's pod equals ss, names every listener's pod or unit, and raises nothing");

  const { containerID } = (await agentPods(real))[0]!.status.containerStatuses[0];
  const exec = `ctr --namespace=k8s.io task exec --exec-id=read ${containerID.split('://')[1]}`;
  real.recording.proc = JSON.parse(await real.machine.run(`${exec} node -e "$(cat /lab/read-proc.js)"`));

  const log = '/var/log/pods/default_confined_*/*/0.log';
  await real.machine.until(`grep -s ' F }$' ${log}`);
  const { spec }: { spec: SocketTableSpec } = JSON.parse(await real.machine.run(`cut -d ' ' -f 4- ${log}`));
  assert.ok(spec.unread?.some(({ part }) => part === 'owners'));
  assert.deepEqual(spec.listeners.find(({ port }) => port === 10250)?.owners, []);
  assert.ok(!spec.listeners.some(({ kernel }) => kernel));
  say("ok: under the runtime's AppArmor profile the agent cannot read the host's owners, and says so");
}

export async function checkHelm4(real: RealNode) {
  await helm(real, 3, 'uninstall', 'portlight');
  // Sooner than the garbage collector would.
  await real.plane.api.request('DELETE', `/api/v1/namespaces/${NAMESPACE}/pods`);
  await waitFor("the agent's pod to go", async () => (await agentPods(real)).length === 0, PATIENCE_MS);
  await real.plane.api.delete(`${SOCKET_TABLES_PATH}/${NODE}`);
  await installChart(real, 4, '--set=agent.readForwardingRules=true');
  await expectScenario(real, 'healthy');
  say('ok: installed by Helm 4, it does the same, and with NET_ADMIN reads the rule of a hostPort');
}

export async function checkNoRestart(real: RealNode) {
  const restarts = (await agentPods(real)).map(({ status }) => status.containerStatuses[0].restartCount);
  assert.deepEqual(restarts, [0]);
}
