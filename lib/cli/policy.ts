import { Command, Option } from 'commander';
import { catalogOption } from './flags';
import type { ExportFlags } from './policy-export';
import type { GenerateFlags } from './policy-generate';
import { remoteCommand } from './remote-flags';

const server = () => new Option('--server <url>', 'the dashboard');

const generate = remoteCommand(
  'generate',
  "print a policy that allows what each pool's nodes usually have open",
  server(),
)
  .option('--pool-label <label>', 'node label whose value makes nodes peers')
  .addOption(catalogOption())
  .addHelpText('after', '\nExits 3 if the server or capture could not be read whole, 2 on bad input, else 0.')
  .action(async (flags: GenerateFlags) => (await import('./policy-generate')).generate(flags));

const exportCommand = remoteCommand(
  'export',
  'print a policy as an nftables ruleset, or as a table',
  server(),
  'optional',
)
  .argument('<file>', 'the policy')
  .addOption(
    new Option('--format <format>', 'what to print').choices(['nftables', 'csv', 'markdown']).makeOptionMandatory(),
  )
  .option('-l, --selector <selector>', 'only the rules for nodes with these labels')
  .addOption(catalogOption())
  .action(async (file: string, flags: ExportFlags) => (await import('./policy-export')).exportPolicy(file, flags));

export const policyCommand = new Command('policy')
  .description('draft or export a policy of the ports that may be open')
  .addCommand(generate)
  .addCommand(exportCommand);
