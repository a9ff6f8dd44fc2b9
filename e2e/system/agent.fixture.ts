import { NAMESPACE } from '@/e2e/lab/control-plane';
import type { Lab } from '@/e2e/lab/lab';
import type { LabNode } from '@/e2e/lab/node';
import { tool } from '@/e2e/lab/tools';
import { waitFor } from '@/e2e/lab/wait';
import { leasesPath, SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import type { SocketTableSpec } from '@/lib/model/socket-table';

type Metadata = { uid: string; resourceVersion: string; generation: number; ownerReferences?: { uid: string }[] };
type Table = { metadata: Metadata; spec: SocketTableSpec };
type Lease = { metadata: Metadata; spec: { holderIdentity: string; renewTime: string } };

/** What a node's agent has published. */
export function published({ plane }: Lab, { name }: LabNode) {
  const tablePath = `${SOCKET_TABLES_PATH}/${name}`;
  const leasePath = `${leasesPath(NAMESPACE)}/${name}`;
  const table = () => plane.api.get<Table>(tablePath);
  const lease = () => plane.api.get<Lease>(leasePath);
  const until = <T>(what: string, check: (spec: SocketTableSpec, table: Table) => T) =>
    waitFor(what, () => table().then((found) => check(found.spec, found) && found));

  /** Waits for this many more renewals, and gives the holder of each. */
  async function heartbeats(count: number) {
    const renewals = new Map<string, string>();
    await waitFor(`${count} heartbeats`, async () => {
      const { spec } = await lease();
      return renewals.set(spec.renewTime, spec.holderIdentity).size > count;
    });
    return [...renewals.values()];
  }
  return { tablePath, leasePath, table, lease, until, heartbeats };
}

/** Runs a Perl script with `listener(port)` at hand. Resolves once the script has reached its end, where it stays. */
export async function startPerl(node: LabNode, script: string, prefix: string[] = []) {
  const prelude = `use IO::Socket::INET; $| = 1;
    sub listener { IO::Socket::INET->new(Listen => 1, LocalPort => shift, @_) or die $! }`;
  const program = await node.start([
    ...prefix,
    tool('perl'),
    '-e',
    `${prelude}\n${script};\nprint "ready\\n"; sleep while 1`,
  ]);
  await program.untilOutput(/^ready$/m);
  return program;
}
