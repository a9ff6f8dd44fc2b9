import { execFile } from 'node:child_process';
import { canonicalNames } from '@/lib/capture/merge/node-names';
import type { Catalog } from '@/lib/catalog/catalog';
import { KubeClient } from '@/lib/kube/client';
import type { KubeSettings } from '@/lib/kube/config';
import { groupBy } from '@/lib/model/group-by';
import { InputError } from '@/lib/model/input-error';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';
import type { KubeNode, Pod } from '@/lib/model/objects';
import { ClusterReader, scanOf, type NodeResult, type ScanResult } from './cluster';
import { mapBounded, readScriptResult, type ScriptResult, type Progress } from './script-result';
import { scanScript } from './script';

type Settings = {
  hosts: string[];
  kube?: KubeSettings;
  catalog: Catalog;
  concurrency: number;
  timeoutMs: number;
  mayPrompt: boolean;
};

/** The user's own shell may not be POSIX. */
const REMOTE = `sh -c 'if [ "$(id -u)" != 0 ] && sudo -n true 2>/dev/null; then exec sudo -n sh -s; else exec sh -s; fi'`;

function runOver(
  host: string,
  script: string,
  { timeoutMs, mayPrompt }: Settings,
  signal: AbortSignal,
): Promise<ScriptResult> {
  const args = ['-T', ...(mayPrompt ? [] : ['-o', 'BatchMode=yes']), host, REMOTE];
  const options = { encoding: 'buffer', timeout: timeoutMs, maxBuffer: MAX_INPUT_BYTES, signal } as const;
  return new Promise((resolve) => {
    const child = execFile('ssh', args, options, (error, output, errors) => {
      if (!error) return resolve({ output });
      if (error.code === 'ENOENT')
        return resolve({ unseen: 'There is no ssh on this machine. Install OpenSSH, or use --print-script.' });
      if (error.killed)
        return resolve({
          unseen: `ssh did not finish within ${timeoutMs / 1000} s. Check that the host is up, or raise --timeout.`,
        });
      const said =
        errors.toString().trim().split('\n').at(-1)!.trim().slice(0, 300).replace(/\.$/, '') ||
        `exit code ${error.code}`;
      resolve({ unseen: `ssh failed: ${said}. Check that ssh to this host gives a shell without a prompt.` });
    });
    child.stdin!.on('error', () => {}).end(script);
  });
}

/** A host goes by its Node's name, else by its own, else by the one that it was reached by. */
function named(results: (ReturnType<typeof readScriptResult> & { given: string })[], nodes: KubeNode[]): NodeResult[] {
  const canonical = canonicalNames(nodes, []);
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const byHost = groupBy(results, ({ host }) => host);
  return results.map(({ given, host, spec, unseen }) => {
    const own = host && !/^localhost\b/.test(host) && byHost.get(host)!.length === 1 ? host : undefined;
    const reachedBy = given.replace(/^ssh:\/\//, '').replace(/^.*@/, '');
    const node = byName.get(canonical(own ?? '')) ?? byName.get(canonical(reachedBy));
    return { name: node?.name ?? own ?? reachedBy, node, spec, unseen };
  });
}

const identities = (pods: Pod[] = []) =>
  pods
    .map(({ uid, ips }) => `${uid} ${ips}`)
    .sort()
    .join();

/** Runs the script through the user's own ssh, as root where sudo needs no password. */
export async function sshScan(settings: Settings, progress: Progress): Promise<ScanResult> {
  const { catalog, kube } = settings;
  const hosts = [...new Set(settings.hosts)];
  // ssh would take it for an option.
  const odd = hosts.find((host) => !/^[^-\s]\S*$/.test(host));
  if (odd !== undefined) throw new InputError(`"${odd}" is not a host. Put ssh's options in ~/.ssh/config.`);

  const cluster = kube && new ClusterReader(new KubeClient(kube), progress.signal);
  try {
    const nodes = (await cluster?.nodes())?.map(({ node }) => node) ?? [];
    const podsBefore = await cluster?.pods();
    const script = scanScript(catalog);
    const results = await mapBounded(hosts, settings.concurrency, progress, async (given) => ({
      given,
      ...readScriptResult(await runOver(given, script, settings, progress.signal), catalog),
    }));
    if (!cluster) return { scan: scanOf(named(results, nodes)), warnings: [] };

    const result = await cluster.join(named(results, nodes));
    const before = groupBy(podsBefore ?? [], ({ node }) => node);
    for (const node of result.scan.nodes) {
      // A pod that came or went meanwhile would make its rule look missing or stale.
      const steady = identities(before.get(node.name)) === identities(node.pods);
      if (!steady && node.spec?.forwarding) node.spec.forwarding.partial = true;
      node.allPods = (steady && node.node && podsBefore && 'Pods' in result.scan.listed) || undefined;
    }
    return result;
  } finally {
    cluster?.client.close();
  }
}
