import { formatEndpoint } from '@/lib/model/address';
import type { Evidence } from '@/lib/model/finding';
import type { ForwardingRule } from '@/lib/model/forwarding';
import { quote } from './commands';
import { iptablesOf, removalCommand } from './removal-command';

const MAKERS = new Map([
  ['portmap', 'hostPort'],
  ['runtime', 'hostPort'],
  ['docker', 'Docker'],
  ['firewalld', 'firewalld'],
]);

/** The same on every node: "a Docker rule". */
export const ruleName = ({ madeBy }: ForwardingRule) => `a ${MAKERS.get(madeBy) ?? 'NAT'} rule`;

export const ruleTarget = ({ toAddress, toPort, port, lastPort }: ForwardingRule) => {
  // Each port of a range keeps its number.
  if (toAddress && lastPort && !toPort) return toAddress;
  return toAddress ? formatEndpoint(toAddress, toPort ?? port) : `this node's port ${toPort ?? port}`;
};

export const describeRule = (rule: ForwardingRule) =>
  `${ruleName(rule)} in chain ${rule.chain} (${rule.backend}, table ${rule.table})`;

export function ruleEvidence(rule: ForwardingRule): Evidence {
  const { backend, table, chain, protocol, port, lastPort, address, conditions = [] } = rule;
  const matches = [address && `on ${address}`, rule.interface && `from ${rule.interface}`, ...conditions].filter(
    Boolean,
  );
  const ports = `${protocol}/${port}${lastPort ? `-${lastPort}` : ''}${matches.length ? ` (${matches.join(', ')})` : ''}`;
  return { type: 'rule', text: `${backend} table ${table}, chain ${chain}, forwards ${ports} to ${ruleTarget(rule)}` };
}

export function showRule(rule: ForwardingRule): string {
  const { backend, table, chain } = rule;
  if (backend === 'nftables') return 'sudo nft --handle list ruleset';
  return `sudo ${iptablesOf(rule)} -t ${quote(table)} -S${chain === '(unknown)' ? '' : ` ${quote(chain)}`}`;
}

/** `advice` leads up to the command that deletes the rules, which also stands alone in `fix`. */
export function removal(rules: ForwardingRule[], advice: string): { remedy: string; fix?: string } {
  const commands = [...new Set(rules.map(removalCommand))];
  if (commands.includes(undefined))
    return {
      remedy: `${advice}. This listing does not identify it for deletion: import iptables-save, or nft --handle list ruleset.`,
    };
  const fix = commands.map((command) => `sudo ${command}`).join('; ');
  return { remedy: `${advice}: ${fix}`, fix };
}
