import { withoutRuleText } from '@/lib/capture/merge/rule-text';
import { forwardingRules, isEntry } from '@/lib/linux/forwarding-rules';
import { parseTunnels, parseWireGuardPorts } from '@/lib/linux/ip-link';
import { parseIptables } from '@/lib/linux/iptables';
import type { NatChain } from '@/lib/linux/nat-chain';
import { parseNftJson } from '@/lib/linux/nft-json';
import type { Forwarding } from '@/lib/model/forwarding';
import { messageOf } from '@/lib/model/input-error';
import type { Tunnel } from '@/lib/model/socket-table';
import type { ScanReport } from './report';
import type { TableInput } from './sockets';

const NEEDS_TOOLS = "it takes root and the host's own nft and iptables: use scan --ssh, or the agent";

/** `name` is `legacy:ip`, `iptables:ip6` or `nft:FAMILY:TABLE`. */
function chainsOf(report: ScanReport, name: string): NatChain[] {
  const [source, ip] = name.split(':');
  if (source === 'nft') return parseNftJson(report.output(name, 'nft').find((line) => line.startsWith('{')) ?? '');
  const legacy = source === 'legacy';
  const program = `${ip}tables-${legacy ? 'legacy' : 'nft'}-save`;
  const lines = report.output(name, program);
  if (lines.some((line) => /^#.* is incompatible/.test(line))) throw new Error(`${program} cannot read what nft wrote`);
  if (legacy && lines.some((line) => /^# Generated .*nf_tables/.test(line)))
    throw new Error(`${program} is not installed`);
  const family = ip === 'ip' ? 'ipv4' : 'ipv6';
  return parseIptables(lines, { backend: legacy ? 'iptables-legacy' : 'iptables-nft', family });
}

/** The rules of every back end that has a table: the kernel obeys them all. */
export function forwardingOf({ report, unread }: TableInput): Forwarding {
  const problems = new Map<string, string>();
  const read = new Map<string, NatChain[]>();
  for (const name of report.programs().filter((each) => /^(nft$|nft:|iptables:|legacy:)/.test(each))) {
    try {
      if (name === 'nft') report.output(name, 'nft');
      else read.set(name, chainsOf(report, name));
    } catch (error) {
      // A kernel without nf_tables has no rules there.
      if (!/not supported/.test(messageOf(error))) problems.set(name, messageOf(error));
    }
  }
  // Both tools may have chains in a table named nat, and only iptables can tell all that its own rules match.
  const isBuiltIn = (chain: NatChain) => isEntry(chain) && /^[A-Z]+$/.test(chain.name);
  for (const [iptables, nft] of ['ip', 'ip6'].map((ip) => [`iptables:${ip}`, `nft:${ip}:nat`] as const)) {
    const native = read.get(nft);
    if (native && read.has(iptables))
      read.set(
        nft,
        native.filter((chain) => !isBuiltIn(chain)),
      );
    else if (native) problems.delete(iptables);
  }

  const chains = [...read.values()].flat();
  if (problems.has('nft') && chains.length === 0) throw new Error(NEEDS_TOOLS);
  const { rules, partial } = forwardingRules(chains);
  const problem =
    [...new Set(problems.values())].join('; ') ||
    (partial && 'some rules use a named set or map, or there are too many');
  if (problem) unread.note('forwarding', problem);
  return withoutRuleText({ rules, partial: problem ? true : undefined });
}

/** The devices behind UDP sockets that no process holds. */
export function tunnelsOf({ report, spec, unread }: TableInput): Tunnel[] {
  if (!spec.listeners.some(({ protocol, owners }) => protocol === 'udp' && owners.length === 0)) return [];
  const devices = parseTunnels(report.output('links', "iproute2's ip").join('\n'));
  if (!devices.some(({ kind }) => kind === 'wireguard')) return devices;
  const ports = unread.attempt('tunnels', () => parseWireGuardPorts(report.output('wg', 'wg').join('\n')));
  return devices.map((device) => ({ ...device, port: device.port ?? ports?.get(device.name) }));
}
