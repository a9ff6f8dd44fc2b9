import { NODE } from '@/e2e/kubelet/cluster';
import { waitFor } from '@/e2e/lab/wait';
import type { Finding } from '@/lib/model/finding';
import { SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import type { NodeView } from '@/lib/model/node-view';
import { assertEqualsSs, assertReadAll, assertScenario, type ScenarioName } from './expected';
import { PATIENCE_MS } from './machine';
import type { RealNode } from './real-node';
import { RESOURCES, type Moment } from './recording';

export const say = (text: string) => console.log(`${Math.round(process.uptime()).toString().padStart(4)} s  ${text}`);

export const nodeView = ({ server }: RealNode) => server.api<NodeView>(`/clusters/lab/nodes/${NODE}`);

export const findings = async ({ server }: RealNode) =>
  (await server.api<{ findings: Finding[] }>('/clusters/lab/findings?state=all')).findings;

async function listObjects({ plane }: RealNode) {
  const lists = RESOURCES.map(async (name) => {
    const path = name === 'sockettables' ? SOCKET_TABLES_PATH : `/api/v1/${name}`;
    return [name, (await plane.api.get<{ items: unknown[] }>(path)).items];
  });
  return Object.fromEntries(await Promise.all(lists)) as Moment['objects'];
}

/** Waits until the dashboard shows the scenario, with the sockets that `ss` shows, and records it. */
export async function expectScenario(real: RealNode, name: ScenarioName, assertRead = assertReadAll) {
  async function check() {
    const view = await nodeView(real);
    assertScenario(name, view, await findings(real));
    assertRead(view);
    const objects = await listObjects(real);
    const ss = await real.machine.run('ss -tulpne');
    assertEqualsSs(view.listeners, ss);
    return { objects, ss };
  }
  real.recording.scenarios[name] = await waitFor(`the scenario "${name}"`, check, PATIENCE_MS);
}
