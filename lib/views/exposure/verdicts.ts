import type { Catalog } from '@/lib/catalog/catalog';
import { Ledger } from '@/lib/ledger/ledger';
import { ServiceUses } from '@/lib/ledger/service-uses';
import { exposureKey, RANDOM_PORT } from '@/lib/model/binding';
import { VERDICTS } from '@/lib/model/exposure';
import { addTo, groupBy } from '@/lib/model/group-by';
import { parseLabelSelector } from '@/lib/model/label-selector';
import { qualifiedName, type Labels } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import { once } from '@/lib/model/once';
import { samePort, type Port } from '@/lib/model/port';
import { forEachYielding } from '@/lib/model/yielding';
import { openPortsOf, openServicePort } from '@/lib/policy/open-ports';
import type { Judgement, Policy } from '@/lib/policy/policy';
import type { AlikeNodes } from '@/lib/views/alike-nodes';
import { bindingOf } from '@/lib/views/bindings';
import { forEachView } from '@/lib/views/each-view';
import type { Snapshot } from '@/lib/views/snapshot';
import { isNodePort, type Exposed } from './exposed-ports';

/** Nodes on which the policy must judge a port alike. The first of them stands for all. */
type Sample = { port: Exposed; nodes: string[][] };
export type Verdict = Judgement & { nodes: string[][]; group?: string };

export const worstFirst = (a: Judgement, b: Judgement) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict);

/** Gives a key that is equal for nodes to which the same rules apply. */
async function rulesKeyOf(snapshot: Snapshot, { file }: Policy): Promise<(node: string) => string> {
  const selectors = [...new Set(file.rules.flatMap(({ nodes }) => nodes ?? []))];
  if (selectors.length === 0) return () => '';
  const words = new Set(selectors.flatMap((selector) => selector.match(/[\w./-]+/g) ?? []));
  const matchers = selectors.map(parseLabelSelector);
  const ofLabels = once((json: string) => {
    const labels: Labels = Object.fromEntries(JSON.parse(json));
    return matchers.map((matches) => Number(matches(labels))).join('');
  });
  const labels = await snapshot.labels();
  return (node) => ofLabels(JSON.stringify(Object.entries(labels.get(node) ?? {}).filter(([key]) => words.has(key))));
}

async function samplesOf(ports: Exposed[], keyOf: (node: string) => string): Promise<Map<string, Sample[]>> {
  const byRules = once(({ nodes }: AlikeNodes) => groupBy(nodes, keyOf));
  const byNode = new Map<string, Sample[]>();
  await forEachYielding(ports, (port) => {
    const alike = new Map<string, string[][]>();
    for (const { group, open } of port.holdings) {
      const way = open.map(({ binding, runsIn }) => `${binding.address} ${runsIn}`).join();
      for (const [rules, nodes] of byRules(group)) addTo(alike, `${rules} ${way}`, nodes);
    }
    for (const nodes of alike.values()) addTo(byNode, nodes[0]![0]!, { port, nodes });
  });
  return byNode;
}

/** A node's ports beyond loopback, by `exposureKey`. A port that may be random is under that key too. */
function openByKey(view: NodeView, catalog: Catalog) {
  const ledger = new Ledger(view, catalog);
  const keyed = openPortsOf(ledger).flatMap((open) => {
    const binding = open.exposure !== 'loopback' && bindingOf(open.use, ledger);
    const ports = binding ? [open, ...(binding.ephemeral ? [{ ...open, port: RANDOM_PORT }] : [])] : [];
    return ports.map((port) => ({ key: exposureKey(port, binding ? binding.owner : undefined), open }));
  });
  return groupBy(keyed, ({ key }) => key);
}

/** The policy's verdicts on each port. It reads the views of only a few nodes, which matters in the past. */
export async function verdictsOn(ports: Exposed[], snapshot: Snapshot, policy: Policy, catalog: Catalog) {
  const samples = await samplesOf(ports, await rulesKeyOf(snapshot, policy));
  const services = new ServiceUses(snapshot.services);
  const findings = groupBy(
    snapshot.findings.filter(({ kind }) => kind === 'unexpected-listener'),
    ({ node }) => node,
  );
  const groupOf = (node: string | null, port: Port) =>
    findings.get(node)?.find(({ ports }) => ports.some((each) => samePort(each, port)))?.group;

  const verdicts = new Map<Exposed, Verdict[]>();
  await forEachView(snapshot, [...samples.keys()], (view) => {
    const own = openByKey(view, catalog);
    for (const { port, nodes } of samples.get(view.name)!) {
      const { first, key } = port;
      const open = isNodePort(first)
        ? services
            .on(first)
            .filter(({ service }) => qualifiedName(service) === first.binding.owner)
            .map(openServicePort)
        : (own.get(key) ?? []).map(({ open }) => open);
      const [worst] = open.map((each) => ({ ...policy.judge(each, view), each })).sort(worstFirst);
      if (!worst) continue;
      const { verdict, rule, each } = worst;
      addTo(verdicts, port, { verdict, rule, nodes, group: groupOf(isNodePort(first) ? null : view.name, each) });
    }
  });
  return verdicts;
}
