import { hasAddress } from '@/lib/catalog/behaviour/kube-proxy';
import type { NodeView, Sight } from '@/lib/model/node-view';
import { once } from '@/lib/model/once';
import { dependsOnLabels, mayRunOn } from '@/lib/model/placement';
import type { Protocol } from '@/lib/model/port';
import type { Manifest } from '@/lib/model/preflight';

const UNSEEN: Partial<Record<Sight, string>> = {
  stale: 'its agent is silent',
  unconfirmed: 'its sockets may not be current',
  'no-agent': 'no agent reports from it',
  malformed: 'its SocketTable is malformed',
  'not-covered': 'the agent does not run on Windows or virtual nodes',
};

/** All of a manifest that decides which nodes it reaches, and what must be known of them. */
type Scope = Pick<Manifest, 'kind' | 'placement'> & { protocols: Protocol[]; onlyAddresses?: string[] };

export type Targets = {
  count: number;
  /** Those that it is known to reach. */
  nodes: Set<NodeView>;
  /** By node, why a collision there could go unnoticed. */
  unchecked: Map<string, string>;
};

/** Manifests that are placed alike get the same object. `problem` says why none of the cluster is current. */
export function targetFinder(all: NodeView[], problem?: string): (manifest: Manifest) => Targets {
  // Nothing is scheduled on a table that has outlived its Node.
  const hasNodes = all.some(({ node }) => node);
  const views = all.filter(({ node, sight }) => node || !hasNodes || sight === 'capture');

  const find = once((scope: Scope): Targets => {
    const targets = views.filter((view) => isTarget(scope, view));
    const unlabelled = (view: NodeView) => !view.node && dependsOnLabels(scope.placement);
    const unchecked = targets.flatMap((view) => {
      const unread = scope.protocols.find((protocol) => !view.complete[protocol]);
      const reason =
        (problem && 'the cluster cannot be seen whole') ||
        (unlabelled(view) && 'its labels are not known') ||
        (view.sight === 'no-agent' && view.problem && `the scan did not see it. ${view.problem.replace(/\.$/, '')}`) ||
        UNSEEN[view.sight] ||
        (unread && `not all of its ${unread.toUpperCase()} sockets are known`);
      return reason ? [[view.name, reason] as const] : [];
    });
    return {
      count: targets.length,
      nodes: new Set(targets.filter((view) => !unlabelled(view))),
      unchecked: new Map(unchecked),
    };
  }, JSON.stringify);

  return ({ kind, placement, claims }) => {
    const protocols = [...new Set(claims.map(({ protocol }) => protocol))];
    const onlyAddresses =
      claims.length && claims.every(({ via }) => via === 'external-ip')
        ? claims.map(({ address = '' }) => address)
        : undefined;
    return find({ kind, placement, protocols, onlyAddresses });
  };
}

function isTarget({ kind, placement, onlyAddresses }: Scope, view: NodeView): boolean {
  if (onlyAddresses?.every((address) => !hasAddress(view, address))) return false;
  if (!view.node) return (placement?.nodeName ?? view.name) === view.name;
  return !view.node.leaving && (!placement || mayRunOn(kind, placement, view.node));
}
