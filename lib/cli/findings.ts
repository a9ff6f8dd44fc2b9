import type { ListingFlags } from './listing';
import { listingCommand } from './remote-flags';

export const findingsCommand = listingCommand('findings', "list a cluster's findings, by group")
  .option('--state <state>', 'open, pending, silenced or all', 'open')
  .option('--kind <kind>', 'only this kind, such as port-conflict')
  .option('--severity <severity>', 'only critical, warning or info')
  .option('--group <id>', "list this group's findings one by one, as -o wide and --no-headers do for all")
  .option('--policy <file>', 'with --from: YAML file of the ports that may be open')
  .hook('preAction', (command) => {
    if (command.getOptionValueSource('policy') === 'cli' && !command.opts().from)
      command.error('error: --policy needs --from. A server judges by its own --policy');
  })
  .action(async (port: string | undefined, flags: ListingFlags) =>
    (await import('./listing')).listFindings(port, flags),
  );
