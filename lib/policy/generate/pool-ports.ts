import type { Ledger } from '@/lib/ledger/ledger';
import { isHeld, isPodUse } from '@/lib/ledger/port-use';
import { EXPOSURES, isWider, widest, type Exposure } from '@/lib/model/address-exposure';
import { groupsOf } from '@/lib/model/group-by';
import type { Labels } from '@/lib/model/names';
import type { PolicyPort } from '@/lib/model/policy';
import { formatPolicyPort } from '@/lib/model/policy-port';
import { DEFAULT_NODE_PORT_RANGE, inRange, PROTOCOLS, type Protocol } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { exactPort, looksRandom, mayBeRandom, openPortsOf, type OpenPort } from '@/lib/policy/open-ports';
import { ownerOfUse } from '@/lib/policy/owners';

/** One owner's port, with the widest exposure on each node that has it. */
export type OwnedPort = {
  owner?: string;
  port: PolicyPort;
  /** A hostPort is known from its pod, also on a node whose sockets are not. */
  declared: boolean;
  random?: 'possibly' | 'likely';
  nodes: Map<string, Exposure>;
};

export const keyOf = ({ owner, port }: Pick<OwnedPort, 'owner' | 'port'>) =>
  JSON.stringify([owner, formatPolicyPort(port)]);

/** A proxy's sockets on node ports follow the Services, which a paste may not show. */
function portOf(open: OpenPort, ledger: Ledger): PolicyPort {
  const { use, protocol, port } = open;
  const isNodePort =
    inRange(port, DEFAULT_NODE_PORT_RANGE) && isHeld(use) && use.owners.some((owner) => ledger.isServiceProxy(owner));
  return isNodePort ? { protocol, ...DEFAULT_NODE_PORT_RANGE } : exactPort(open);
}

/** The ports that are the same on most of their owner's nodes. The kernel would not pick one number twice. */
export function chosenPorts(ports: OwnedPort[]): string[] {
  const nodesOf = (some: OwnedPort[]) => new Set(some.flatMap(({ nodes }) => [...nodes.keys()])).size;
  const candidates = ports.filter(({ random }) => random);
  return groupsOf(candidates, ({ owner }) => owner).flatMap((owned) => {
    const all = nodesOf(owned);
    const isChosen = (same: OwnedPort[]) => (all > 1 ? nodesOf(same) > all / 2 : same[0]!.random === 'possibly');
    return groupsOf(owned, keyOf).flatMap((same) => (isChosen(same) ? keyOf(same[0]) : []));
  });
}

/** What one pool's nodes have open beyond loopback. */
export class PoolPorts {
  size = 0;
  /** The distinct sets of labels that make its nodes a pool. Empty where no Node object is known. */
  readonly labels = new Map<string, Labels>();
  private readonly listed: Record<Protocol, number> = { tcp: 0, udp: 0, sctp: 0 };
  private byKey = new Map<string, OwnedPort>();

  constructor(readonly name: string) {}

  get ports(): OwnedPort[] {
    return [...this.byKey.values()];
  }

  add(ledger: Ledger, labels: Labels | undefined) {
    const { view } = ledger;
    this.size++;
    if (labels) this.labels.set(JSON.stringify(labels), labels);
    for (const protocol of PROTOCOLS) if (isSeen(view) && view.complete[protocol]) this.listed[protocol]++;
    for (const open of openPortsOf(ledger)) {
      const { use, exposure } = open;
      const declared = isPodUse(use);
      if (exposure === 'loopback' || !(declared || isSeen(view))) continue;
      const random = mayBeRandom(use, ledger) ? (looksRandom(use, ledger) ? 'likely' : 'possibly') : undefined;
      this.note({ owner: ownerOfUse(use, ledger), port: portOf(open, ledger), declared, random }, view.name, exposure);
    }
  }

  /** Turns each owner's random ports, which are all but the `chosen`, into `ephemeral`. */
  foldRandom(chosen: Set<string>) {
    const { ports } = this;
    this.byKey = new Map();
    for (const { nodes, ...owned } of ports) {
      const isRandom = owned.random && !chosen.has(keyOf(owned));
      const port = isRandom ? { ephemeral: true as const, protocol: owned.port.protocol } : owned.port;
      for (const [node, exposure] of nodes) this.note({ ...owned, port }, node, exposure);
    }
  }

  /** The nodes that would show this port if they had it. */
  nodesInSight({ declared, port }: Pick<OwnedPort, 'declared' | 'port'>): number {
    return declared ? this.size : this.listed[port.protocol!];
  }

  /** The widest exposure that at least half of the nodes have, and the share of them that have it. */
  usual(owned: OwnedPort): { exposure: Exposure; share: number } | undefined {
    const exposures = [...owned.nodes.values()];
    const among = Math.max(exposures.length, this.nodesInSight(owned));
    return EXPOSURES.map((exposure) => ({
      exposure,
      share: exposures.filter((each) => !isWider(exposure, each)).length / among,
    })).findLast(({ share }) => share >= 0.5);
  }

  private note(owned: Omit<OwnedPort, 'nodes'>, node: string, exposure: Exposure) {
    const key = keyOf(owned);
    const { nodes } = this.byKey.get(key) ?? this.byKey.set(key, { ...owned, nodes: new Map() }).get(key)!;
    nodes.set(node, widest([exposure, nodes.get(node) ?? exposure]));
  }
}
