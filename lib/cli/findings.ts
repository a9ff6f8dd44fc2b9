import { Option, type Command } from 'commander';
import { SEVERITIES } from '@/lib/model/finding';
import { listingCommand, type ListingFlags } from './listing/command';

/** No port filter looks like this. */
const ID = /^[\da-f]{16}$/;

/** An id asks for one thing, so unless a flag says otherwise it is shown in full and in any state. */
function withArgument(argument: string | undefined, flags: ListingFlags, command: Command): ListingFlags {
  if (!argument || !ID.test(argument)) return { ...flags, port: argument };
  const isDefault = (name: string) => command.getOptionValueSource(name) === 'default';
  const output = isDefault('output') && !flags.watch ? 'full' : flags.output;
  return { ...flags, id: argument, output, state: isDefault('state') ? 'all' : flags.state };
}

export const findingsCommand = listingCommand(
  'findings',
  "list a cluster's findings by group, or show one in full",
  'full',
)
  .argument('[port|id]', 'ports to show, such as 10256, udp/53 or 30000-32767, or the id of a finding or a group')
  .option('--state <state>', 'open, pending, silenced or all', 'open')
  .option('--kind <kind>', 'only this kind, such as port-conflict')
  .option('--severity <severity>', 'only critical, warning or info')
  .option('--group <id>', "list this group's findings one by one, as -o wide and --no-headers do for all")
  .addOption(
    new Option(
      '--fail-on <severity>',
      'exit 1 on an open finding of this severity or worse, and 3 if there is none but a chosen node is unseen',
    ).choices(SEVERITIES),
  )
  .option('--policy <file>', 'with --from: YAML file of the ports that may be open')
  .hook('preAction', (command) => {
    if (command.getOptionValueSource('policy') === 'cli' && !command.opts().from)
      command.error('error: --policy needs --from. A server judges by its own --policy');
  })
  .action(async (argument: string | undefined, flags: ListingFlags, command: Command) =>
    (await import('./listing/list')).listFindings(withArgument(argument, flags, command)),
  );
