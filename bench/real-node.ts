import { Bridge } from '@/e2e/lab/bridge';
import { Lab } from '@/e2e/lab/lab';
import type { LabNode } from '@/e2e/lab/node';
import type { BenchCluster } from './cluster';

export const AGENT_INTERVAL_MS = 5000;

/** Adds a node of namespaces to the cluster for a while, with the real agent at its default pace. */
export async function withRealNode<T>({ plane }: BenchCluster, measure: (node: LabNode) => Promise<T>): Promise<T> {
  const lab = new Lab(plane, await Bridge.start(plane.port), plane.kubeconfig);
  try {
    const node = await lab.addNode('real-node', { labels: { 'karpenter.sh/nodepool': 'real' } });
    await node.startStranger({ name: 'resident', listen: [{ port: 7000 }] });
    const agent = await node.startAgent(['--interval', `${AGENT_INTERVAL_MS}ms`, '--heartbeat', '30s']);
    await agent.untilOutput(/"msg":"publishing"/);
    return await measure(node);
  } finally {
    await lab.removeNodes();
    await lab.bridge.stop();
  }
}
