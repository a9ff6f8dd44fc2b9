import type { RunProgram } from '@/lib/agent/run-program';
import { isEntry, targetsOf } from '@/lib/linux/forwarding-rules';
import { parseIptables } from '@/lib/linux/iptables';
import { isServiceProxy, type NatChain } from '@/lib/linux/nat-chain';
import { parseNftJson } from '@/lib/linux/nft-json';
import { messageOf } from '@/lib/model/input-error';

/** The other tables of iptables-nft cannot forward, and a network policy engine makes them large. */
const NO_NAT = /^ip6? (filter|mangle|raw|security)$/;
/** portmap has a chain for each pod, which does not change once written. This many are reread each time, in rotation. */
const POD_CHAINS_PER_READ = 4;
const MAX_CHAINS = 400;
/** To list one table, the kernel walks every chain of the family. So a nat table that only iptables wrote counts as such for this many more reads. */
const READS_WITHOUT_NFT = 9;

const iptablesOf = (table: string) =>
  table === 'ip nat' ? (['iptables-nft', 'ipv4'] as const) : (['ip6tables-nft', 'ipv6'] as const);

const leadsToServices = ({ rules }: NatChain) =>
  rules.some(({ action }) => action && 'chain' in action && isServiceProxy(action.chain));

/**
 * Reads the kernel's nf_tables, which both nft and iptables-nft write, without ever listing kube-proxy's chains.
 * With 10,000 Services those take seconds and hundreds of megabytes.
 */
export class NfTables {
  /** For each table, by name, with the one read longest ago first. */
  private readonly podChains = new Map<string, Map<string, NatChain>>();
  /** By table: how many more reads may skip nft. */
  private readonly iptablesOnly = new Map<string, number>();

  constructor(private readonly run: RunProgram) {}

  /** A reader for each table that may forward ports. */
  async sources(failed: (error: unknown) => void): Promise<(() => Promise<NatChain[]>)[]> {
    try {
      // This prints every table's name too. `list tables` would fetch every rule first, in nft 1.0.6.
      const listing = await this.run(['nft', 'list', 'flowtables']);
      return Array.from(listing.matchAll(/^table ((?:ip|ip6|inet) .+?) \{/gm), ([, table]) => table!)
        .filter((table) => !isServiceProxy(table) && !NO_NAT.test(table))
        .map((table) => () => (/^ip6? nat$/.test(table) ? this.readNatTable(table) : this.nft(`table ${table}`)));
    } catch (error) {
      // A kernel without nf_tables has no rules there.
      if (/not supported/.test(messageOf(error))) return [];
      failed(error);
      return ['ip nat', 'ip6 nat'].map((table) => () => this.walkIptables(table));
    }
  }

  private async nft(object: string): Promise<NatChain[]> {
    // nft parses its arguments as a script, so a name must not be able to end the command.
    if (!/^[\w./ -]+$/.test(object)) throw new Error('an nftables table or chain has a name that nft cannot be given');
    return parseNftJson(await this.run(['nft', '--json', `list ${object}`]));
  }

  private async iptables(table: string, chain: string): Promise<NatChain[]> {
    const [program, family] = iptablesOf(table);
    const text = await this.run([program, '-t', 'nat', '-S', chain]);
    return parseIptables(text.split('\n'), { backend: 'iptables-nft', family });
  }

  /** Unlike nft, iptables can tell this without holding the chains of kube-proxy's own table in memory. */
  private hasChainsOfNft(table: string): Promise<boolean> {
    return this.run([iptablesOf(table)[0], '-t', 'nat', '-S'], /^-.*\n/gm).then(
      (notes) => notes.includes('incompatible'),
      () => true,
    );
  }

  /** Both tools may have chains in a table of this name, and neither can read the other's. */
  private async readNatTable(table: string): Promise<NatChain[]> {
    const skips = this.iptablesOnly.get(table) ?? 0;
    this.iptablesOnly.set(table, skips - 1);
    const known = skips > 0 && (await this.walkIptables(table).catch(() => undefined));
    if (known) return known;

    const chain = (name: string) => this.nft(`chain ${table} ${name}`).catch(() => []);
    // kube-proxy's chains are still there when someone has flushed PREROUTING.
    const large = (await chain('PREROUTING')).some(leadsToServices) || (await chain('KUBE-MARK-MASQ')).length > 0;
    if (!large && !(await this.hasChainsOfNft(table))) {
      this.iptablesOnly.set(table, READS_WITHOUT_NFT);
      return this.walkIptables(table);
    }
    const listed = large ? await this.walk(['prerouting'], chain) : await this.nft(`table ${table}`);
    const isBuiltIn = (each: NatChain) => isEntry(each) && /^[A-Z]+$/.test(each.name);
    const native = listed.filter((each) => !isBuiltIn(each));
    try {
      const chains = await this.walkIptables(table);
      if (!native.some(isEntry)) this.iptablesOnly.set(table, READS_WITHOUT_NFT);
      return [...chains, ...native];
    } catch (error) {
      if (large) throw error;
      // iptables-nft refuses rules that nft wrote. If they are its own after all, nft's listing comes out as partial.
      return listed;
    }
  }

  private async walkIptables(table: string): Promise<NatChain[]> {
    const kept = new Map([...(this.podChains.get(table) ?? [])].slice(POD_CHAINS_PER_READ));
    const chains = await this.walk(['PREROUTING', 'OUTPUT'], async (name) =>
      kept.has(name) ? [kept.get(name)!] : this.iptables(table, name),
    );
    const pods = chains.filter(({ name }) => name.startsWith('CNI-DN-'));
    const age = (chain: NatChain) => (kept.has(chain.name) ? [...kept.keys()].indexOf(chain.name) : kept.size);
    this.podChains.set(table, new Map(pods.sort((a, b) => age(a) - age(b)).map((chain) => [chain.name, chain])));
    return chains;
  }

  /** Reads chains one by one, from the entries to wherever they lead. */
  private async walk(entries: string[], read: (name: string) => Promise<NatChain[]>): Promise<NatChain[]> {
    const names = new Set(entries);
    const chains = [];
    for (const name of names) {
      if (names.size > MAX_CHAINS) throw new Error(`a nat table has more than ${MAX_CHAINS} chains`);
      for (const chain of await read(name)) {
        chains.push(chain);
        for (const target of targetsOf(chain)) names.add(target);
      }
    }
    return chains;
  }
}
