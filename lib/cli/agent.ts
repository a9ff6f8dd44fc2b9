import { hostname } from 'node:os';
import { Command } from 'commander';
import { NOT_LINUX } from '@/lib/agent/local-source';
import { jsonLog } from '@/lib/agent/log';
import { socketTable } from '@/lib/agent/publishing/publisher';
import { runAgent } from '@/lib/agent/run-agent';
import { Scanner } from '@/lib/agent/scanner';
import { loadCatalog } from '@/lib/catalog/catalog-file';
import { InputError } from '@/lib/model/input-error';
import { catalogOption, durationOption, outputOption } from './flags';

type Flags = {
  kubeconfig?: string;
  context?: string;
  apiServer?: string;
  nodeName?: string;
  namespace: string;
  interval: number;
  heartbeat: number;
  catalog?: string;
  renewToken?: boolean;
  once?: boolean;
};

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const NODE_NAME = new RegExp(`^(?=.{1,253}$)${LABEL}(\\.${LABEL})*$`);
const NAMESPACE = new RegExp(`^(?=.{1,63}$)${LABEL}$`);

async function agent({ nodeName = hostname(), namespace, interval, heartbeat, once, ...flags }: Flags) {
  if (process.platform !== 'linux') throw new InputError(NOT_LINUX);
  const catalog = await loadCatalog(flags.catalog);
  // As kubelet does.
  const node = nodeName.trim().toLowerCase();
  if (once) {
    process.stdout.write(`${JSON.stringify(socketTable(node, await new Scanner(catalog).scan()), null, 2)}\n`);
    return;
  }
  if (!NODE_NAME.test(node))
    throw new InputError(`"${node}" cannot be a Node's name. Pass the right one with --node-name.`);
  if (!NAMESPACE.test(namespace)) throw new InputError(`"${namespace}" cannot be a namespace's name.`);
  const { KubeClient } = await import('@/lib/kube/client');
  const client = new KubeClient(flags);
  if (flags.renewToken) (await import('@/lib/kube/token-renewal')).keepRenewingToken(client, flags, jsonLog({ node }));
  await runAgent(client, catalog, {
    node,
    namespace,
    intervalMs: interval,
    heartbeatMs: heartbeat,
    catalogFile: flags.catalog,
  });
}

export const agentCommand = new Command('agent')
  .description("publish this node's socket table")
  .option('--kubeconfig <file>', "credentials (default: $KUBECONFIG, ~/.kube/config, then the pod's service account)")
  .option('--context <name>', "the kubeconfig's context (default: its current one)")
  .option('--api-server <url>', "the API server's address, in place of the kubeconfig's or the Service's")
  .option('--renew-token', "keep the node-bound token in the kubeconfig's tokenFile from expiring")
  .option('--node-name <name>', "this node's name in the cluster (default: the host name)")
  .option('--namespace <name>', "where the node's Lease is kept", 'portlight')
  .addOption(durationOption('--interval <duration>', 'time between scans', '5s', '100ms'))
  .addOption(durationOption('--heartbeat <duration>', 'time between renewals of the Lease', '30s', '100ms'))
  .addOption(catalogOption())
  .option('--once', 'print the table and exit; needs no cluster')
  .addOption(outputOption('json'))
  .action(agent);
