import type { Collector, Host } from '@/lib/agent/collectors/collector';
import { occasionally } from '@/lib/agent/collectors/occasionally';
import { ifReadable, isGone, readSmall } from '@/lib/agent/read';
import { forwardingRules } from '@/lib/linux/forwarding-rules';
import { parseIptables } from '@/lib/linux/iptables';
import type { NatChain } from '@/lib/linux/nat-chain';
import { hasNetAdmin } from '@/lib/linux/proc/status';
import { messageOf } from '@/lib/model/input-error';
import { NfTables } from './nf-tables';

const NEEDS_NET_ADMIN = "it takes NET_ADMIN: run as root, or set the chart's agent.readForwardingRules";
/** Dropped as they arrive, since there may be 100,000. */
const SERVICE_LINES = /^(?::|-A )KUBE-(?!HOSTPORTS |HP-).*\n/gm;

/** The kernel gives this back end's table only whole. */
async function readLegacy({ root, run }: Host, family: 'ipv4' | 'ipv6'): Promise<NatChain[]> {
  const ip = family === 'ipv4' ? 'ip' : 'ip6';
  try {
    // Asking iptables for a table that is not in use would make the kernel load and create it.
    if (!/^nat$/m.test(readSmall(`${root}/net/${ip}_tables_names`))) return [];
  } catch (error) {
    if (isGone(error)) return [];
    throw error;
  }
  // Unlike `iptables -S`, this takes no lock, which kube-proxy would have to wait for.
  const text = await run([`${ip}tables-legacy-save`, '-t', 'nat'], SERVICE_LINES);
  return parseIptables(text.split('\n'), { backend: 'iptables-legacy', family });
}

/** The rules that forward ports, from every back end that has a table: the kernel obeys them all. */
export const forwarding: Collector<'forwarding'> = (host) => {
  const nfTables = new NfTables(host.run);
  const mayRead = ifReadable(() => hasNetAdmin(readSmall(`${host.root}/self/status`)));

  const read = occasionally(async () => {
    const problems = new Set<string>();
    const sources = await nfTables.sources((error) => problems.add(messageOf(error)));
    const chains: NatChain[] = [];
    for (const source of [...sources, () => readLegacy(host, 'ipv4'), () => readLegacy(host, 'ipv6')]) {
      // A chain may be deleted between two commands.
      await source()
        .catch(source)
        .then(
          (found) => chains.push(...found),
          (error) => problems.add(messageOf(error)),
        );
    }
    const problem = [...problems].join('; ');
    if (problem && chains.length === 0) throw new Error(problem);
    const { rules, partial } = forwardingRules(chains);
    return { rules, problem: problem || (partial && 'some rules use a named set or map, or there are too many') };
  });

  return async ({ unread }) => {
    if (!mayRead) throw new Error(NEEDS_NET_ADMIN);
    const { rules, problem } = await read();
    if (problem) unread.note('forwarding', problem);
    return { rules, partial: problem ? true : undefined };
  };
};
