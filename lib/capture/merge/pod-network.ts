import type { KubeNode } from '@/lib/model/objects';

export type PodRow = { node?: string; ip?: string };

/**
 * Whether each pod of a `kubectl get pods -o wide` table uses its node's network, or undefined where nothing shows it.
 * Such a pod has its node's address, and so shares it with the node's other host-network pods.
 */
export function hostNetworkOf(rows: PodRow[], nodes: Map<string, KubeNode>): (boolean | undefined)[] {
  const seen = new Set<string>();
  const addresses = new Map<string | undefined, string[]>();
  for (const { node, ip } of rows) {
    if (!node || !ip) continue;
    const inName =
      node === ip || node.startsWith(`ip-${ip.replaceAll('.', '-')}.`) || node === `ip-${ip.replaceAll('.', '-')}`;
    if (inName || seen.has(`${node} ${ip}`)) addresses.set(node, [ip]);
    seen.add(`${node} ${ip}`);
  }
  return rows.map(({ node = '', ip }) => {
    const stated = nodes.get(node)?.addresses;
    return ip ? (stated?.length ? stated : addresses.get(node))?.includes(ip) : undefined;
  });
}
