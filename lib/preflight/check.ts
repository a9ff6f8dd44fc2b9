import type { Catalog } from '@/lib/catalog/catalog';
import { distinctPorts } from '@/lib/diagnosis/wording';
import type { NodeView, Sight } from '@/lib/model/node-view';
import type { Service } from '@/lib/model/objects';
import { DEFAULT_NODE_PORT_RANGE } from '@/lib/model/port';
import type { CheckRequest, CheckResult, Claim, Collision, Manifest } from '@/lib/model/preflight';
import { clashOfServices, clashOnNode, isServiceUse, type Clash, type Rival } from './clash';
import { collision } from './collision';
import { manifestName } from './identity';
import { dependsOnLabels, mayRunOn } from './placement';
import { manifestRivals, nodeRivals, serviceRivals } from './rivals';
import { suggestPorts } from './suggestions';

/** `problem` says why none of it can be trusted to be current. */
export type ClusterNow = { views: NodeView[]; services: Service[]; problem?: string };

const BLIND: Partial<Record<Sight, string>> = {
  stale: 'its agent is silent',
  'no-agent': 'no agent reports from it',
  malformed: 'its SocketTable is malformed',
  'not-covered': 'the agent does not run on Windows or virtual nodes',
};

/** An external IP matters only on a node that has that address. */
const appliesTo = (view: NodeView, { via, address = '' }: Pick<Rival, 'via' | 'address'>) =>
  via !== 'external-ip' || Boolean(view.addresses?.includes(address) || view.node?.addresses.includes(address));

function isTarget(manifest: Manifest, view: NodeView): boolean {
  if (!manifest.claims.some((claim) => appliesTo(view, claim))) return false;
  return view.node
    ? !view.node.leaving && mayRunOn(manifest, view.node)
    : (manifest.placement?.nodeName ?? view.name) === view.name;
}

const isUnplaceable = (manifest: Manifest, view: NodeView) => !view.node && dependsOnLabels(manifest);

function blindSpot(manifest: Manifest, view: NodeView): string | undefined {
  if (isUnplaceable(manifest, view)) return 'its labels are not known';
  const unread = manifest.claims.find(({ protocol }) => !view.complete[protocol]);
  return BLIND[view.sight] ?? (unread && `not all of its ${unread.protocol.toUpperCase()} sockets are known`);
}

const clashesOf = (
  claims: Claim[],
  rivals: Rival[],
  judge: (claim: Claim, rival: Rival) => Clash['kind'] | undefined,
): Clash[] =>
  rivals.flatMap((rival) =>
    claims.flatMap((claim) => {
      const kind = judge(claim, rival);
      return kind ? [{ claim, rival, kind }] : [];
    }),
  );

/** Where manifests would collide with the cluster, or with each other. Of two that collide, the later one is named. */
export function check(
  { manifests, nodePortRange = DEFAULT_NODE_PORT_RANGE }: CheckRequest,
  cluster: ClusterNow,
  catalog: Catalog,
): CheckResult {
  const { services, problem } = cluster;
  const scope = { manifests, services, catalog };
  // Nothing is scheduled on a table that has outlived its Node.
  const hasNodes = cluster.views.some(({ node }) => node);
  const views = cluster.views.filter(({ node, sight }) => node || !hasNodes || sight === 'capture');
  const installed = serviceRivals(services, manifests);
  const claimed = [...services.flatMap(({ ports }) => ports), ...manifests.flatMap(({ claims }) => claims)];

  const findings: Collision[] = [];
  const unchecked = new Map<string, string>();
  const earlier: { manifest: Manifest; rivals: Rival[]; targets: Set<NodeView> }[] = [];
  for (const manifest of manifests.filter(({ claims }) => claims.length > 0)) {
    const targets = views.filter((view) => isTarget(manifest, view));
    const numbers = new Set(manifest.claims.map(({ port }) => port));
    const onItsPorts = ({ port }: Rival) => numbers.has(port);
    const others = earlier
      .map((other) => ({ ...other, rivals: other.rivals.filter(onItsPorts) }))
      .filter(({ rivals }) => rivals.length);
    const serviceUses = [
      ...installed.filter(onItsPorts),
      ...others.flatMap(({ rivals }) => rivals.filter(isServiceUse)),
    ];

    const suggested = new Map<Claim, number[]>();
    function report(node: string | null, [first, ...rest]: Clash[]) {
      if (!first) return;
      if (!suggested.has(first.claim))
        suggested.set(first.claim, suggestPorts(first.claim, targets, { claimed, nodePortRange, catalog }));
      findings.push(collision(manifest, node, [first, ...rest], suggested.get(first.claim)!));
    }

    if (!manifest.placement) report(null, clashesOf(manifest.claims, serviceUses, clashOfServices));
    for (const view of targets) {
      const reason = problem ? 'the cluster cannot be seen whole' : blindSpot(manifest, view);
      if (reason) unchecked.set(view.name, reason);
      if (isUnplaceable(manifest, view)) continue;
      const rivals = [
        ...nodeRivals(manifest, view, scope),
        ...others.flatMap((other) => (other.manifest.placement && other.targets.has(view) ? other.rivals : [])),
        ...(manifest.placement ? serviceUses.filter((use) => appliesTo(view, use)) : []),
      ];
      report(
        view.name,
        clashesOf(
          manifest.claims.filter((claim) => appliesTo(view, claim)),
          rivals,
          clashOnNode,
        ),
      );
    }
    earlier.push({ manifest, rivals: manifestRivals(manifest), targets: new Set(targets) });
  }

  return {
    findings,
    unchecked: [...unchecked.keys()].sort(),
    uncheckedBecause: Object.fromEntries(unchecked),
    problem: earlier.length ? problem : undefined,
    checked: earlier.map(({ manifest, targets }) => ({
      manifest: manifestName(manifest),
      ports: distinctPorts(manifest.claims),
      nodes: targets.size,
    })),
  };
}
