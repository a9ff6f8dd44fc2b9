import { KUBE_PROXY } from '@/lib/catalog/behaviour/kube-proxy';
import type { ServiceUse } from '@/lib/ledger/port-use';
import { exposureOf } from '@/lib/model/address-exposure';
import { someOf } from '@/lib/model/count';
import { groupsOf } from '@/lib/model/group-by';
import { compareText } from '@/lib/model/compare-text';
import { compareNames, qualifiedName } from '@/lib/model/names';
import { joinPorts } from '@/lib/model/policy-port';
import type { NewRule } from '@/lib/policy/policy-text';
import { servicePolicyPort } from '@/lib/policy/service-ports';
import { MAX_RULE_PORTS } from '@/lib/model/policy';
import { chosenPorts, keyOf, type PoolPorts } from './pool-ports';
import { selectorBetween } from './pool-selector';

/** `notes` are what a reviewer should know before approving it. */
export type DraftRule = NewRule & { notes: string[] };

/** With more Services than this, one rule allows the range of node ports to all. */
const MOST_SERVICES = 20;
/** A port on a smaller share of a pool gets a note. */
const MOST_NODES = 0.75;

const labelsOf = (pools: PoolPorts[]) => pools.flatMap(({ labels }) => [...labels.values()]);
const namesOf = (pools: PoolPorts[]) =>
  someOf(
    pools.map(({ name }) => name),
    4,
  );

/** One selector for all of `inside` where there is one, else one for each of its pools. */
export function scopesOf(inside: PoolPorts[], outside: PoolPorts[]): { nodes?: string; notes: string[] }[] {
  const { nodes, exact } = selectorBetween(labelsOf(inside), labelsOf(outside));
  const hasLabels = outside.every(({ labels }) => labels.size);
  if (exact && hasLabels) return [{ nodes, notes: [] }];
  if (!exact && inside.length > 1) return inside.flatMap((pool) => scopesOf([pool], outside));
  return [{ nodes, notes: [`Seen only in ${namesOf(inside)}, which no label sets apart from all other nodes.`] }];
}

function poolRules(pools: PoolPorts[]): DraftRule[] {
  const everyPort = pools.map(({ ports }) => ports);
  const chosen = new Set([...everyPort, everyPort.flat()].flatMap(chosenPorts));
  const usual = pools.flatMap((pool) => {
    pool.foldRandom(chosen);
    return pool.ports.flatMap((owned) => {
      const common = pool.usual(owned);
      return common ? { ...owned, ...common, pool } : [];
    });
  });
  return groupsOf(usual, (owned) => keyOf(owned) + owned.exposure).flatMap((same) => {
    const { owner, port, exposure } = same[0];
    const inside = same.map(({ pool }) => pool);
    const outside = pools.filter((pool) => !inside.includes(pool) && pool.nodesInSight(same[0]) > 0);
    const uneven = same.flatMap(({ pool, share }) => (share < MOST_NODES ? pool : []));
    const notes = [
      owner === undefined ? 'The owner could not be read, so this allows any.' : [],
      uneven.length ? `Not every node of ${namesOf(uneven)} has all of this.` : [],
    ].flat();
    return scopesOf(inside, outside).map((scope) => ({
      ...{ owner, ports: [port], exposure, nodes: scope.nodes },
      notes: [...notes, ...scope.notes],
    }));
  });
}

function serviceRules(uses: ServiceUse[]): DraftRule[] {
  const isMany =
    new Set(uses.flatMap(({ via, service }) => (via === 'external-ip' ? [] : service))).size > MOST_SERVICES;
  return uses.map((use) => {
    const isFolded = isMany && use.via !== 'external-ip';
    return {
      owner: isFolded ? KUBE_PROXY : qualifiedName(use.service),
      ports: [servicePolicyPort(use)],
      exposure: exposureOf(use.address),
      notes: isFolded ? ['Many Services have node ports, so this allows the node ports of any Service.'] : [],
    };
  });
}

/** One rule for each owner, exposure and selector, in an order that depends on nothing else. */
export function mergeRules(rules: DraftRule[]): DraftRule[] {
  return groupsOf(rules, ({ owner, exposure, nodes }) => JSON.stringify([owner, exposure, nodes]))
    .flatMap((alike) => {
      const ports = joinPorts(alike.flatMap(({ ports }) => ports));
      const notes = [...new Set(alike.flatMap(({ notes }) => notes))].sort();
      return Array.from({ length: Math.ceil(ports.length / MAX_RULE_PORTS) }, (_, part) => ({
        ...alike[0],
        ports: ports.slice(part * MAX_RULE_PORTS, (part + 1) * MAX_RULE_PORTS),
        notes,
      }));
    })
    .sort(
      (a, b) =>
        compareText(a.nodes ?? '', b.nodes ?? '') ||
        compareNames(a.owner ?? '', b.owner ?? '') ||
        compareText(a.exposure, b.exposure),
    );
}

export const draftRules = (pools: PoolPorts[], services: ServiceUse[]) =>
  mergeRules([...poolRules(pools), ...serviceRules(services)]);
