import { LRUCache } from 'lru-cache';
import { dangerOf } from '@/lib/catalog/dangerous-ports';
import { ruleName } from '@/lib/diagnosis/forward-wording';
import { EVERY_ADDRESS, isLinkLocal } from '@/lib/ledger/bind-address';
import type { Ledger } from '@/lib/ledger/ledger';
import { isListener, isPodUse, isRuleUse, type Held, type PortUse } from '@/lib/ledger/port-use';
import { isHostPortRule } from '@/lib/ledger/rule-uses';
import { isLoopback, isWildcard } from '@/lib/model/address';
import { exposureOf } from '@/lib/model/address-exposure';
import type { Binding, ForwardSource } from '@/lib/model/binding';
import { uniqueBy } from '@/lib/model/group-by';
import { compareText } from '@/lib/model/compare-text';
import { ownerName } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import { isPasted } from '@/lib/model/sight';
import { workloadName } from '@/lib/model/workload';
import { mayBeRandom } from '@/lib/policy/open-ports';

/** A node's own address differs from its peers', and may change when it reboots. */
function onAlikeNodes(address: string): string {
  if (isWildcard(address) || isLoopback(address)) return address;
  if (isLinkLocal(address)) return 'link-local';
  return { loopback: '127.0.0.1', private: 'private', any: 'public' }[exposureOf(address)];
}

/** A pod's spec names no family, and the rules that serve it have one each. */
const forwardedAddress = (address: string) => (isWildcard(address) ? EVERY_ADDRESS : onAlikeNodes(address));

function listenerBinding(listener: Held, ledger: Ledger): Binding {
  const { socket, owners, address, placeholderOf } = listener;
  // netstat shows the start of a rewritten command line, such as "nginx: master".
  const owner = socket.kernel ? 'kernel' : owners[0] && ownerName(owners[0]).replace(/: .*|:$/, '');
  const binding: Binding = { address: onAlikeNodes(address) };
  if (owner) binding.owner = owner;
  if (mayBeRandom(listener, ledger) && !socket.device && !placeholderOf && !dangerOf(listener, owner))
    binding.ephemeral = true;
  if (placeholderOf) binding.placeholder = true;
  if (owners.some(({ pid }) => pid === 1)) binding.withInit = true;
  return binding;
}

export function bindingOf(use: PortUse, ledger: Ledger): Binding | undefined {
  if (isListener(use)) return listenerBinding(use, ledger);
  if (use.how !== 'forwarded') return undefined;
  const address = forwardedAddress(use.address);
  if (isPodUse(use))
    return { owner: workloadName(use.pod), address, knownFrom: use.rules?.length ? ['pods', 'rules'] : ['pods'] };
  if (!isRuleUse(use) || use.rule.hooks?.includes('prerouting') === false) return undefined;
  const { rule } = use;
  return {
    // The owner of a hostPort's rule is a pod, which is not known here.
    ...(!isHostPortRule(rule) && { owner: ruleName(rule).replace(/^a /, '') }),
    address,
    knownFrom: ['rules'],
    ...(rule.lastPort && { lastPort: rule.lastPort }),
  };
}

const keyOf = (binding: Binding) => JSON.stringify(binding);

const randomBindings = new LRUCache<string, Binding[]>({ max: 1000 });

/** Random ports are outside a row's shared pattern, but they are bound alike on most nodes. */
function shared(bindings: Binding[]): Binding[] {
  const key = JSON.stringify(bindings);
  if (!randomBindings.has(key)) randomBindings.set(key, bindings);
  return randomBindings.get(key)!;
}

/** How the uses of one port leave it open. Undefined where none does, as for a port that is only declared. */
export function bindingsOf(uses: PortUse[], ledger: Ledger): Binding[] | undefined {
  const bindings = uses.flatMap((use) => bindingOf(use, ledger) ?? []);
  if (bindings.length === 0) return undefined;
  if (bindings.length === 1) return bindings[0]!.ephemeral ? shared(bindings) : bindings;
  return uniqueBy(bindings, keyOf).sort((a, b) => compareText(keyOf(a), keyOf(b)));
}

/** The sources of forwards that were read for a node. */
export function forwardSourcesOf(view: NodeView): ForwardSource[] {
  const fromCluster = view.node !== undefined && !isPasted(view);
  const sources: ForwardSource[] = [];
  if (fromCluster || view.allPods || view.pods.length > 0) sources.push('pods');
  if (view.forwarding && !view.forwarding.partial) sources.push('rules');
  if (fromCluster) sources.push('services');
  return sources;
}
