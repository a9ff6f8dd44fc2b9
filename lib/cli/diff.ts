import { Command, Option } from 'commander';
import type { DiffFlags } from './diff-run';
import { catalogOption, outputOption } from './flags';
import { serverOptions } from './remote-flags';

export const diffCommand = serverOptions(
  new Command('diff'),
  new Option('--server <url>', 'compare two moments on this dashboard'),
)
  .description('list the ports that opened, closed or changed between two captures or two moments')
  .argument('<before>', 'a scan, file, folder or archive; with --server a time, an age such as 2h, or now')
  .argument('<after>', 'the same')
  .option('-l, --selector <selector>', 'only nodes with these labels')
  .option('--node <name>', 'only nodes whose name holds this')
  .option('--before-pool <pool>', 'only this pool on the before side')
  .option('--after-pool <pool>', 'only this pool on the after side')
  .option('--before-node <name>', 'only this node on the before side')
  .option('--after-node <name>', 'only this node on the after side')
  .option('--before-cluster <name>', 'with --server: another cluster for the before side')
  .option('--pool-label <label>', 'for captures: node label whose value makes nodes peers')
  .addOption(catalogOption())
  .addOption(outputOption('text', 'json'))
  .addHelpText(
    'after',
    '\nExits 1 on a difference, 2 on bad input, 3 if there was none but something could not be seen, else 0.',
  )
  .action(async (before: string, after: string, flags: DiffFlags, command: Command) =>
    (await import('./diff-run')).diff(before, after, flags, command.getOptionValueSource('server') === 'cli'),
  );
