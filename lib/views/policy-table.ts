// A policy for auditors.
import { formatCount } from '@/lib/model/count';
import type { RuleUsage } from '@/lib/model/policy';
import { formatPolicyPort, portNumbers, protocolsOf } from '@/lib/model/policy-port';
import { csvHeader, csvRows, type Columns } from './csv';
import { table, text } from './markdown';

/** It has counts of nodes only where it was laid against some. */
export type ExportedRule = Omit<RuleUsage, 'nodesCovered' | 'nodesUsing'> & Partial<RuleUsage>;

const COLUMNS: Columns<ExportedRule & { protocol: string; port: string }> = {
  owner: ({ owner }) => owner,
  protocol: ({ protocol }) => protocol,
  port: ({ port }) => port,
  exposure: ({ exposure }) => exposure,
  nodes: ({ nodes }) => nodes,
  reason: ({ reason }) => reason,
  expires: ({ expires }) => expires,
  status: ({ expired }) => (expired ? 'expired' : 'active'),
  line: ({ line }) => line,
  nodes_covered: ({ nodesCovered }) => nodesCovered,
  nodes_using_rule: ({ nodesUsing }) => nodesUsing,
};

/** A row for each port or range of each rule. */
export function policyCsv(rules: ExportedRule[]): string {
  const rows = rules.flatMap((rule) =>
    rule.ports.flatMap((port) => protocolsOf(port).map((protocol) => ({ ...rule, protocol, port: portNumbers(port) }))),
  );
  return csvHeader(COLUMNS) + csvRows(COLUMNS, rows);
}

type Report = { title: string; rules: ExportedRule[]; strict: boolean; warnings: string[] };

export function policyMarkdown({ title, rules, strict, warnings }: Report): string {
  const isCounted = rules.some(({ nodesCovered }) => nodesCovered !== undefined);
  const header = ['Owner', 'Ports', 'Exposure', 'Nodes', 'Reason', 'Expires', ...(isCounted ? ['Nodes using it'] : [])];
  const rows = rules.map(
    ({ owner, ports, exposure, nodes, reason, expires, expired, nodesUsing = 0, nodesCovered = 0 }) => [
      ...[owner ?? '(any)', ports.map(formatPolicyPort).join(', '), exposure, nodes ?? '(all)', reason ?? ''],
      `${expires ?? ''}${expired ? ' (expired)' : ''}`,
      ...(isCounted ? [`${formatCount(nodesUsing)} of ${formatCount(nodesCovered)}`] : []),
    ],
  );
  const parts = [
    `# ${text(title)}`,
    `Ports are TCP unless marked. \`ephemeral\` is the range from which a node's kernel picks ports. Exposure is the widest address that a port may be bound to. Listeners on loopback ${strict ? 'need a rule too' : 'need no rule, and are not listed'}.`,
    table(header, rows),
    ...warnings.map((warning) => `**Warning.** ${text(warning)}`),
    "This lists what may listen on the nodes. It does not show who connects, what a firewall or load balancer lets through, or ports inside pods' own networks.",
  ];
  return `${parts.join('\n\n')}\n`;
}
