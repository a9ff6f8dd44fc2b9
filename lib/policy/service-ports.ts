import { hasAddress } from '@/lib/catalog/behaviour/kube-proxy';
import type { ServiceUse } from '@/lib/ledger/port-use';
import type { NodeView } from '@/lib/model/node-view';
import { DEFAULT_NODE_PORT_RANGE, inRange } from '@/lib/model/port';
import { exactPort, openServicePort, type OpenPort } from './open-ports';
import { isBreach, type Breached, type Policy } from './policy';

export type ServiceBreach = Breached & { open: OpenPort<ServiceUse>; nodes: number };

/** A node without labels, to which every rule may apply. */
const ANY_NODE = {};

export const isOpenOn = ({ via, address }: ServiceUse, view: NodeView) =>
  view.sight !== 'not-covered' && (via !== 'external-ip' || hasAddress(view, address));

/** The API server picks a NodePort at random, and another when the Service is made again. */
export const servicePolicyPort = (use: ServiceUse) =>
  use.via !== 'external-ip' && inRange(use.port, DEFAULT_NODE_PORT_RANGE)
    ? { protocol: use.protocol, ...DEFAULT_NODE_PORT_RANGE }
    : exactPort(use);

/** Judges Services' ports, each on every node that takes it, and says on how many of them no rule allows it. */
export function serviceJudge(policy: Policy, views: NodeView[]) {
  // Ports with the same rules fare alike on every node, so a thousand NodePorts need one pass over the fleet.
  const passes = new Map<string, Omit<ServiceBreach, 'open'> | undefined>();

  function pass(open: OpenPort<ServiceUse>) {
    const judgements = views.filter((view) => isOpenOn(open.use, view)).map((view) => policy.judge(open, view));
    const breaches = judgements.filter(isBreach);
    return breaches[0] && { ...breaches[0], nodes: breaches.length };
  }

  return (open: OpenPort<ServiceUse>): ServiceBreach | undefined => {
    const anywhere = policy.judge(open, ANY_NODE);
    if (anywhere.verdict === 'allowed') return undefined;
    const rules = policy.rulesOn(open, ANY_NODE).filter(({ owner }) => owner === undefined || open.isOwner(owner));
    const key = JSON.stringify([open.use.address, anywhere.verdict, anywhere.rule?.line, rules]);
    if (!passes.has(key)) passes.set(key, pass(open));
    const breach = passes.get(key);
    return breach && { ...breach, open };
  };
}

export function serviceBreaches(uses: ServiceUse[], policy: Policy, views: NodeView[]): ServiceBreach[] {
  const judge = serviceJudge(policy, views);
  return uses.flatMap((use) => judge(openServicePort(use)) ?? []);
}
