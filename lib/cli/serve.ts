import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Command, Option } from 'commander';
import { SCAN_DEFAULTS } from '@/lib/scan/defaults';
import type { RunScan } from '@/lib/server/scans';
import type { ServeFlags } from '@/lib/server/serve';
import { parseBasePath, parseExternalUrl, publicAddress } from './base-path-flags';
import { catalogOption, durationOption, integerOption, listOption, parseUrl, policyOption } from './flags';
import { addReceiverOptions } from './notify-flags';

const DEFAULT_DATA_DIR = join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'portlight');

export const serveCommand = new Command('serve')
  .description('serve the dashboard')

  .optionsGroup('Clusters:')
  .option('--kubeconfig <file>', 'default: $KUBECONFIG, ~/.kube/config, or the pod’s service account')
  .addOption(listOption('--context <name>', 'a context to watch; repeat for several (default: the current one)'))
  .addOption(new Option('--all-contexts', 'watch every context').conflicts('context'))
  .addOption(listOption('--cluster-name <name>', 'the name in URLs; once for each context'))
  .option('--namespace <name>', "where the agents' Leases are", 'portlight')
  .addOption(
    listOption('--read-logs <namespace>', "look for bind errors in the logs of suspect nodes' host-network pods"),
  )
  .option('--demo', 'also offer the recorded demo cluster (default without a kubeconfig)')
  .option('--no-demo', 'never offer it')

  .optionsGroup('Scanning:')
  .option('--scan', 'scan the cluster first, and open on the result')
  .option('-y, --yes', "create the scan's pods without asking")
  .option('--scan-namespace <name>', "where to create them (default: the context's)")
  .option('--scan-image <image>', 'an image with BusyBox', SCAN_DEFAULTS.image)

  .optionsGroup('Diagnosis:')
  .addOption(durationOption('--grace <duration>', 'how long a finding is pending before it opens', '30s'))
  .addOption(durationOption('--silent-after <duration>', 'how long an agent may go unheard', '90s', '1s'))
  .option('--pool-label <key>', 'the node label that makes nodes peers')
  .addOption(catalogOption())
  .addOption(policyOption())

  .optionsGroup('History:')
  .addOption(
    new Option('--data-dir <folder>', 'where SQLite keeps history').default(
      DEFAULT_DATA_DIR,
      '~/.local/state/portlight',
    ),
  )
  .option('--database-url <url>', 'keep history in PostgreSQL instead')
  .addOption(durationOption('--retention <duration>', 'how long history and imports are kept', '30d', '1s'))

  .optionsGroup('Serving:')
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .addOption(integerOption('--port <number>', 'the port to listen on; 0 for any', 3000, 0, 65535))
  .option('--external-url <url>', 'where users reach the dashboard, for links and sign-in', parseExternalUrl)
  .option(
    '--base-path <path>',
    'serve under this path, such as /portlight; by default that of --external-url',
    parseBasePath,
  )
  .addOption(listOption('--allowed-host <name>', 'another host name to answer to'))
  .addOption(integerOption('--write-limit <number>', 'writes a minute for each user', 120, 1, 1_000_000))
  .addOption(
    integerOption('--worker-memory <MiB>', 'the heap that one import, check or export may take', 1024, 64, 65_536),
  )
  .addOption(
    new Option('--log-level <level>', 'the least to log').choices(['debug', 'info', 'warn', 'error']).default('info'),
  )
  .addOption(new Option('--log-format <format>', 'default: text on a terminal, else json').choices(['json', 'text']))

  .optionsGroup('Sign-in:')
  .addOption(new Option('--auth <mode>', 'needed on any host but loopback').choices(['token', 'oidc', 'proxy', 'none']))
  .addOption(durationOption('--session-ttl <duration>', 'how long a browser stays signed in', '8h', '1s'))
  .option('--allow-tokens', 'with oidc or proxy, also admit scripts by Kubernetes token')
  .addOption(listOption('--allowed-group <name>', "with oidc or proxy, a group of editors; '*' for all"))
  .addOption(listOption('--viewer-group <name>', 'a group that may only read'))
  .addOption(
    listOption('--grant <role:cluster:group>', "a group's role in some clusters, as in viewer:prod-*:developers"),
  )
  .option('--rbac-roles', "with tokens, let each cluster's RBAC name its own viewers and editors")
  .addOption(listOption('--trusted-proxy <cidr>', 'addresses whose identity headers are believed'))
  .option('--proxy-user-header <name>', 'the header that names the user', 'X-Forwarded-User')
  .option('--proxy-groups-header <name>', 'the header that lists their groups', 'X-Forwarded-Groups')
  .option('--oidc-issuer <url>', "the provider's issuer URL", parseUrl)
  .option('--oidc-client-id <id>', 'the client registered for Portlight')
  .option('--oidc-client-secret <secret>', 'best given through its variable')
  .addOption(listOption('--oidc-scope <scope>', 'scopes to ask for (default: email, profile, and groups where needed)'))
  .option('--oidc-groups-claim <name>', "the claim that lists a user's groups", 'groups')

  .action(async (flags: ServeFlags & { scan?: boolean; yes?: boolean }) => {
    // React and Next.js choose their build as they load.
    Object.assign(process.env, { NODE_ENV: 'production' });
    // On a large machine V8 lets the heap grow to four times what is live before it collects.
    setFlagsFromString('--heap-growing-percent=25');
    // From the first list of a fleet, V8 would conclude that all such objects last, and leave every later one to a full collection.
    setFlagsFromString('--no-allocation-site-pretenuring');
    const { serve } = await import('@/lib/server/serve');
    const scan: RunScan = async (settings) => (await import('./scan-terminal')).scanWithPods(settings, flags.yes);
    // This file runs from dist/.
    await serve(
      { ...flags, ...publicAddress(flags) },
      fileURLToPath(new URL('..', import.meta.url)),
      flags.scan ? scan : undefined,
    );
  });

addReceiverOptions(serveCommand)
  .addOption(durationOption('--notify-after <duration>', 'how long a finding is open before it alerts', '1m'))
  .option('--metrics-details', "put nodes, processes and remedies into /metrics, for Prometheus's alerts");
