import { Command, Option } from 'commander';
import { parseExternalUrl } from './base-path-flags';
import { listOption } from './flags';
import { addReceiverOptions } from './notify-flags';
import type { NotifyTestFlags } from './notify-test';

const testCommand = new Command('test')
  .description('send a test to every receiver, with the flags or variables of serve; exits 1 if one fails')
  .addOption(
    new Option('--severity <severity>', "the test's severity")
      .choices(['critical', 'warning', 'info'])
      .default('warning'),
  )
  .option('--external-url <url>', 'where users reach the dashboard, for the link', parseExternalUrl)
  .addOption(listOption('--cluster-name <name>', 'the cluster that the test names'))
  .option(
    '--kubeconfig <file>',
    'with --node-events; default: $KUBECONFIG, ~/.kube/config, or the pod’s service account',
  )
  .addOption(listOption('--context <name>', 'with --node-events, a context to try'))
  .action(async (flags: NotifyTestFlags) => (await import('./notify-test')).notifyTest(flags));

export const notifyCommand = new Command('notify')
  .description('check the receivers of notifications')
  .addCommand(addReceiverOptions(testCommand));
