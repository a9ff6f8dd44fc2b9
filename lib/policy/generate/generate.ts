import type { Catalog } from '@/lib/catalog/catalog';
import { Ledger } from '@/lib/ledger/ledger';
import type { ServiceUses } from '@/lib/ledger/service-uses';
import type { Exposure } from '@/lib/model/address-exposure';
import { formatCount, plural, someOf } from '@/lib/model/count';
import { groupsOf } from '@/lib/model/group-by';
import { byName, compareNames, type Labels } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import { once } from '@/lib/model/once';
import type { PolicyDraft, PolicyPort } from '@/lib/model/policy';
import { joinPorts } from '@/lib/model/policy-port';
import { isSeen } from '@/lib/model/sight';
import { exactPort, looksRandom, openPortsOf } from '@/lib/policy/open-ports';
import { ownerOfUse } from '@/lib/policy/owners';
import { isBreach, Policy } from '@/lib/policy/policy';
import { commentText, ruleLine, ruleLines } from '@/lib/policy/policy-text';
import { draftRules, scopesOf, type DraftRule } from './draft-rules';
import { keyOf, PoolPorts } from './pool-ports';

type Nodes = {
  forEachView(visit: (view: NodeView) => void): Promise<void>;
  /** Its name, and the labels that make it one. */
  poolOf(view: NodeView): { name: string; labels?: Labels };
  catalog: Catalog;
  services: ServiceUses;
};

type Stray = { pool: PoolPorts; owner?: string; port: PolicyPort; exposure: Exposure; nodes: Set<string> };

const MOST_LEFT_OUT = 500;
/** In a smaller pool, whatever one node has, half of the pool has. */
const LEAST_TO_COMPARE = 3;

const comment = (text: string, indent = '') => `${indent}# ${commentText(text)}`;

/** Exactly what the drafted rules do not allow. */
async function straysOf(fleet: Nodes, rules: DraftRule[], poolNamed: (name: string) => PoolPorts): Promise<Stray[]> {
  const policy = new Policy({ strict: false, rules: rules.map((rule) => ({ ...rule, line: 0 })) }, 0);
  const strays = new Map<string, Stray>();
  await fleet.forEachView((view) => {
    const ledger = new Ledger(view, fleet.catalog, fleet.services);
    for (const open of openPortsOf(ledger).filter((each) => isBreach(policy.judge(each, view)))) {
      const { use, protocol, exposure } = open;
      const port = looksRandom(use, ledger) ? { ephemeral: true as const, protocol } : exactPort(open);
      const stray = { pool: poolNamed(fleet.poolOf(view).name), owner: ownerOfUse(use, ledger), port, exposure };
      const key = `${stray.pool.name} ${keyOf(stray)} ${exposure}`;
      strays.set(key, { ...stray, nodes: (strays.get(key)?.nodes ?? new Set<string>()).add(view.name) });
    }
  });
  return [...strays].sort(([a], [b]) => compareNames(a, b)).map(([, stray]) => stray);
}

function leftOutLines(strays: Stray[], pools: PoolPorts[]): string[][] {
  const named = strays.map((stray) => ({ ...stray, nodes: [...stray.nodes].sort(compareNames) }));
  const scopeOf = once(
    (pool: PoolPorts) =>
      scopesOf(
        [pool],
        pools.filter((other) => other !== pool),
      )[0]!.nodes,
  );
  return groupsOf(named, ({ owner, exposure, nodes }) => JSON.stringify([owner, exposure, nodes])).map((alike) => {
    const { pool, owner, exposure, nodes } = alike[0];
    const ports = joinPorts(alike.map(({ port }) => port));
    return [
      '#',
      comment(`On ${formatCount(nodes.length)} of ${plural(pool.size, 'node')} in ${pool.name}: ${someOf(nodes, 5)}`),
      `#  ${ruleLine({ owner, ports, exposure, nodes: scopeOf(pool) })}`,
    ];
  });
}

/** A policy file that allows what each pool's nodes usually have open. The same fleet always gives the same text. */
export async function generatePolicy(fleet: Nodes): Promise<PolicyDraft> {
  const byPool = new Map<string, PoolPorts>();
  const poolNamed = (name: string) => byPool.get(name) ?? byPool.set(name, new PoolPorts(name)).get(name)!;
  const unseen: string[] = [];
  let seenCount = 0;
  await fleet.forEachView((view) => {
    const { name, labels } = fleet.poolOf(view);
    poolNamed(name).add(new Ledger(view, fleet.catalog, fleet.services), labels);
    if (isSeen(view)) seenCount++;
    const isWhole = isSeen(view) && view.complete.tcp && view.complete.udp;
    if (!isWhole && view.sight !== 'not-covered') unseen.push(view.name);
  });
  const pools = [...byPool.values()].sort(byName);
  const rules = draftRules(pools, fleet.services.all);
  const leftOut = leftOutLines(await straysOf(fleet, rules, poolNamed), pools);
  const small = pools.flatMap(({ name, size }) => (size < LEAST_TO_COMPARE ? name : []));
  unseen.sort(compareNames);

  const lines = [
    comment('Drafted by portlight policy generate from what was open. Review each rule, and give it a reason.'),
    small.length ? comment(`Too few nodes to tell a stray port from a usual one in: ${someOf(small)}.`) : [],
    unseen.length ? comment(`Rules may be missing, since not all sockets were seen on: ${someOf(unseen)}.`) : [],
    'rules:',
    ...rules.map((rule) => [
      ...rule.notes.map((note) => comment(note, '  ')),
      ...ruleLines(rule).map((line) => `  ${line}`),
    ]),
    leftOut.length
      ? ['', comment("Left out for review: fewer than half of a pool's nodes have these. To allow one, delete its #.")]
      : [],
    ...leftOut.slice(0, MOST_LEFT_OUT),
    leftOut.length > MOST_LEFT_OUT ? ['#', comment(`And ${formatCount(leftOut.length - MOST_LEFT_OUT)} more.`)] : [],
  ];
  return { policy: `${lines.flat().join('\n')}\n`, leftOut: leftOut.length, unseen, seenCount };
}
