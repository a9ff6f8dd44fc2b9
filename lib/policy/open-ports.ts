import type { Ledger } from '@/lib/ledger/ledger';
import { isListener, isPodUse, isRuleUse } from '@/lib/ledger/port-use';
import type { Held, PodUse, RuleUse, ServiceUse } from '@/lib/ledger/port-use';
import { exposureOf, type Exposure } from '@/lib/model/address-exposure';
import type { PolicyPort } from '@/lib/model/policy';
import { ephemeralRangeOf } from '@/lib/model/policy-port';
import { DEFAULT_EPHEMERAL_RANGE, inRange, type Port } from '@/lib/model/port';
import { isHolder, isPodOwner, isServiceOwner, namesOfRule, type IsOwner } from './owners';

/** A listener or a forward: what a policy judges. */
export type OpenPort<Use = Held | PodUse | RuleUse> = Port & {
  /** Of a forwarding rule for a range. */
  lastPort?: number;
  exposure: Exposure;
  use: Use;
  isOwner: IsOwner;
  /** One look cannot tell a UDP socket on a random port from a client's, such as a resolver's. */
  mayBeClient?: boolean;
};

/** A runtime's or proxy's socket on a forwarded port is part of that forward, and may be named as its owner. */
function orPlaceholder(isOwner: IsOwner, use: PodUse | RuleUse, ledger: Ledger): IsOwner {
  return (name) =>
    ledger.listenersOn(use).some((held) => held.placeholderOf === use && isHolder(name, held, ledger)) || isOwner(name);
}

function openListener(use: Held, ledger: Ledger): OpenPort {
  const { protocol, port } = use;
  const mayBeClient =
    protocol === 'udp' && ledger.view.sight === 'capture' && !use.socket.kernel && looksRandom(use, ledger);
  const isOwner = (name: string) => isHolder(name, use, ledger);
  return { protocol, port, exposure: exposureOf(use.address), use, isOwner, mayBeClient };
}

function openHostPort(use: PodUse, ledger: Ledger): OpenPort {
  const isOwner = orPlaceholder((name) => isPodOwner(name, use, ledger), use, ledger);
  return { protocol: use.protocol, port: use.port, exposure: exposureOf(use.address), use, isOwner };
}

function openRule(use: RuleUse, ledger: Ledger): OpenPort {
  const { protocol, port, lastPort, hooks, address } = use.rule;
  // Without the prerouting hook, it takes only the node's own connections.
  const exposure = hooks?.includes('prerouting') === false ? 'loopback' : exposureOf(address?.split('/')[0] ?? '::');
  const isOwner = orPlaceholder((name) => namesOfRule(use.rule)?.includes(name), use, ledger);
  return { protocol, port, lastPort, exposure, use, isOwner };
}

/** A node's listeners, hostPorts and forwarding rules. Services belong to the whole cluster: see `openServicePort`. */
export function openPortsOf(ledger: Ledger): OpenPort[] {
  const open: OpenPort[] = [];
  for (const use of ledger.uses) {
    if (isListener(use)) {
      if (!use.placeholderOf) open.push(openListener(use, ledger));
    } else if (isRuleUse(use)) open.push(openRule(use, ledger));
    else if (isPodUse(use) && use.how === 'forwarded') open.push(openHostPort(use, ledger));
  }
  return open;
}

export function openServicePort(use: ServiceUse): OpenPort<ServiceUse> {
  const isOwner = (name: string) => isServiceOwner(name, use);
  return { protocol: use.protocol, port: use.port, exposure: exposureOf(use.address), use, isOwner };
}

/** The kernel could have picked it: it is in the node's ephemeral range, and nothing is known to ask for it. */
export function mayBeRandom(use: OpenPort['use'], ledger: Ledger): boolean {
  const { view, catalog } = ledger;
  if (!isListener(use) || !inRange(use.port, ephemeralRangeOf(view))) return false;
  if (view.reservedPorts?.some((range) => inRange(use.port, range)) || ledger.podsOn(use).length) return false;
  const isItsOwn = ({ name }: { name: string }) => !use.owners.length || isHolder(name, use, ledger);
  return !catalog.entriesOn(use).some(isItsOwn);
}

/** A node's range may start as low as 1024, and down there a port is more likely a chosen one. */
export const looksRandom = (use: OpenPort['use'], ledger: Ledger) =>
  use.port >= DEFAULT_EPHEMERAL_RANGE.from && mayBeRandom(use, ledger);

export const exactPort = ({ protocol, port, lastPort = port }: Port & { lastPort?: number }): PolicyPort => ({
  protocol,
  from: port,
  to: lastPort,
});
