import { Command, Option } from 'commander';
import { SCAN_DEFAULTS } from '@/lib/scan/defaults';
import { catalogOption, durationOption, integerOption, listOption, outputOption, policyOption } from './flags';
import type { ScanFlags } from './scan-run';

export const scanCommand = new Command('scan')
  .description("read each node's ports once, with nothing installed, and report the faults")

  .optionsGroup('What to scan:')
  .addOption(listOption('--node <name>', 'a node; repeat for several (default: all)'))
  .option('-l, --selector <selector>', 'a label selector for nodes')
  .addOption(
    new Option('--ssh <host...>', 'these hosts, through your ssh, and create no pod').conflicts(['node', 'selector']),
  )
  .addOption(new Option('--print-script', 'print the script, to run by other means').conflicts(['ssh', 'save']))

  .optionsGroup('How:')
  .option('-n, --namespace <name>', "where to create the pods (default: the context's)")
  .option('--image <image>', 'an image with BusyBox', SCAN_DEFAULTS.image)
  .option('-y, --yes', 'create the pods without asking')
  .addOption(integerOption('--concurrency <number>', 'how many nodes at a time', SCAN_DEFAULTS.concurrency, 1, 500))
  .addOption(
    durationOption('--timeout <duration>', 'how long one node may take', `${SCAN_DEFAULTS.timeoutMs / 1000}s`, '1s'),
  )

  .optionsGroup('The result:')
  .option('--save <file>', 'keep the scan, for diagnose or Import')
  .option('--pool-label <label>', 'node label whose value makes nodes peers')
  .addOption(catalogOption())
  .addOption(policyOption())
  .addOption(outputOption('text', 'json'))

  .optionsGroup('As in kubectl:')
  .option('--kubeconfig <file>', 'default: $KUBECONFIG or ~/.kube/config')
  .option('--context <name>', 'default: the current one')
  .option('--cluster <name>', "a cluster of the kubeconfig, in place of the context's")
  .option('--user <name>', "a user of the kubeconfig, in place of the context's")
  .option('-s, --server <url>', "the API server's address")
  .option('--token <token>', 'a bearer token')
  .option('--as <user>', 'a user to impersonate')
  .addOption(listOption('--as-group <group>', 'a group to impersonate'))
  .option('--as-uid <uid>', 'a UID to impersonate')
  .addOption(durationOption('--request-timeout <duration>', 'how long the API server may take to answer', '30s', '1s'))
  .option('--certificate-authority <file>', "the cluster's certificate authority")
  .option('--client-certificate <file>', 'a client certificate')
  .option('--client-key <file>', 'its key')
  .option('--tls-server-name <name>', "the name in the API server's certificate")
  .addOption(
    new Option('--insecure-skip-tls-verify [boolean]', "do not check the API server's certificate").choices([
      'true',
      'false',
    ]),
  )

  .addHelpText(
    'after',
    '\nExits 1 on a critical or warning finding, 3 if there is none but not everything was seen, 2 on bad input, else 0.',
  )
  .action(async (flags: ScanFlags) => {
    const { scan } = await import('./scan-run');
    await scan(flags);
  });
