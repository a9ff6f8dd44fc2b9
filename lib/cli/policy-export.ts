import { basename } from 'node:path';
import { plural, someOf } from '@/lib/model/count';
import { InputError } from '@/lib/model/input-error';
import { labelsSelectedBy, parseLabelSelector } from '@/lib/model/label-selector';
import type { PolicyReview, PolicyRule } from '@/lib/model/policy';
import { DEFAULT_EPHEMERAL_RANGE, inRange } from '@/lib/model/port';
import { nftablesRuleset } from '@/lib/policy/nftables';
import type { Policy } from '@/lib/policy/policy';
import { loadPolicy } from '@/lib/policy/policy-file';
import { policyCsv, policyMarkdown, type ExportedRule } from '@/lib/views/policy-table';
import { warn, withSource, type SourceFlags } from './policy-source';
import { describeOwnerPorts } from './terminal/policy';
import { safeText } from './terminal/safe-text';

export type ExportFlags = SourceFlags & { format: 'nftables' | 'csv' | 'markdown'; selector?: string };

/** The rules for the chosen nodes, and what is known of those nodes. */
type Chosen = { rules: ExportedRule[]; warnings: string[] } & Partial<
  Pick<PolicyReview, 'ephemeralRanges' | 'nodeCount'>
>;

const SSH_PORT = 22;

const linesOf = (rules: PolicyRule[]) =>
  `${rules.length > 1 ? 'lines' : 'line'} ${someOf(rules.map(({ line }) => String(line)))}`;

/** With no nodes to look at, the selector stands for all the labels that they have. */
function chooseByLabels(policy: Policy, selector: string | undefined): Chosen {
  const all = policy.file.rules.map((rule) => ({ ...rule, expired: policy.hasExpired(rule) }));
  if (!selector) return { rules: all, warnings: [] };
  const nodes = labelsSelectedBy(selector);
  const applies = (rule: PolicyRule) => rule.nodes === undefined || nodes.some(parseLabelSelector(rule.nodes));
  const others = all.filter((rule) => !applies(rule));
  const warning = `Left out, since a node with only the labels ${selector} does not match them: the rules at ${linesOf(others)}. With --from or --server, the nodes' own labels decide.`;
  return { rules: all.filter(applies), warnings: others.length ? [warning] : [] };
}

function chooseByNodes(review: PolicyReview, selector: string | undefined): Chosen {
  const { rules, nodeCount, unseenCount, notAllowed } = review;
  if (nodeCount === 0) throw new InputError(selector ? `No node has the labels ${selector}.` : 'There is no node.');
  const warnings = [
    notAllowed.length ? `Open now, and allowed by no rule: ${someOf(notAllowed.map(describeOwnerPorts), 30)}.` : [],
    unseenCount ? `Not all sockets were seen on ${plural(unseenCount, 'node')}.` : [],
  ];
  return {
    ...review,
    rules: rules.filter(({ nodesCovered }) => nodesCovered > 0 || !selector),
    warnings: warnings.flat(),
  };
}

function firewallWarnings({ rules, ephemeralRanges, nodeCount }: Chosen, selector: string | undefined): string[] {
  const active = rules.filter(({ expired, exposure }) => !expired && exposure !== 'loopback');
  const expired = rules.filter(({ expired }) => expired);
  const random = active.filter(({ ports }) => ports.some((port) => 'ephemeral' in port));
  const partial = active.filter(({ nodes, nodesCovered }) =>
    nodeCount ? nodesCovered! < nodeCount : nodes && !selector,
  );
  const hasSsh = active.some(({ ports }) =>
    ports.some((port) => 'from' in port && port.protocol === 'tcp' && inRange(SSH_PORT, port)),
  );
  const assumed = ephemeralRanges ? '' : ", which is taken to be Linux's default";
  return [
    hasSsh ? [] : 'No rule allows tcp/22, so this ruleset refuses new SSH connections.',
    expired.length ? `Left out, since they have expired: the rules at ${linesOf(expired)}.` : [],
    partial.length
      ? `The rules at ${linesOf(partial)} are for only some nodes, and open their ports wherever this is loaded. Choose a pool with -l.`
      : [],
    random.length ? `The rules at ${linesOf(random)} open the whole ephemeral range${assumed}.` : [],
  ].flat();
}

function print(file: string, { strict }: Policy['file'], chosen: Chosen, { format, selector }: ExportFlags) {
  const { rules, ephemeralRanges = [DEFAULT_EPHEMERAL_RANGE] } = chosen;
  const title = `Allowed ports of ${selector ? `nodes with ${selector}` : 'all nodes'}, from ${basename(file)}`;
  const warnings = [...chosen.warnings, ...(format === 'nftables' ? firewallWarnings(chosen, selector) : [])];
  const text = {
    nftables: () =>
      nftablesRuleset({ title, rules: rules.filter(({ expired }) => !expired), ephemeralRanges, warnings }),
    csv: () => policyCsv(rules),
    markdown: () => policyMarkdown({ title, rules, strict, warnings }),
  }[format]();
  process.stdout.write(text.split('\n').map(safeText).join('\n'));
  warnings.forEach(warn);
}

export async function exportPolicy(file: string, flags: ExportFlags) {
  const policy = (await loadPolicy(file))!;
  const { from, server, selector } = flags;
  if (!from && !server) return print(file, policy.file, chooseByLabels(policy, selector), flags);
  await withSource(flags, async (source) =>
    print(file, policy.file, chooseByNodes(await source.review(policy, selector), selector), flags),
  );
}
