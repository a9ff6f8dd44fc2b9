import { Command, Option } from 'commander';
import { outputOption } from './flags';
import { localServer, serverOptions } from './remote-flags';

const subcommand = (name: string, description: string) =>
  serverOptions(new Command(name), localServer()).description(description);

const add = subcommand('add', 'silence a group, findings, or whatever matches; the word "add" may be left out')
  .argument('<id|matcher...>', "a group's id, ids of findings, or matchers such as node=web-1 and kind=~'port-.*'")
  .requiredOption('--reason <text>', 'why, for whoever is on call next')
  .option('--duration <duration>', 'for how long, such as 30m, 1h30m or 7d', '2h')
  .addOption(new Option('--until <time>', 'when it ends, in RFC 3339').conflicts('duration'))
  .addOption(outputOption('table', 'json'))
  .action(async (targets, flags) => (await import('./silence-run')).addSilence(targets, flags));

const list = subcommand('list', 'list the silences in force, and what each covers')
  .addOption(outputOption('table', 'json'))
  .action(async (flags) => (await import('./silence-run')).listSilences(flags));

const lift = subcommand('lift', 'end silences')
  .argument('<silence...>', 'their ids, as "silence list" shows them')
  .action(async (ids, flags) => (await import('./silence-run')).liftSilences(ids, flags));

export const silenceCommand = new Command('silence')
  .description('add, list and lift silences')
  .addCommand(add, { isDefault: true })
  .addCommand(list)
  .addCommand(lift);
