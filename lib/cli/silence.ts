import { Command, Option } from 'commander';
import { outputOption } from './flags';
import { localServer, serverOptions } from './remote-flags';

const subcommand = (name: string, description: string) =>
  new Command(name).description(description).configureHelp({ showGlobalOptions: true });

const add = subcommand('add', 'silence a group, findings, or whatever matches; the word "add" may be left out')
  .argument('<id|matcher...>', "a group's id, ids of findings, or matchers such as node=web-1 and kind=~'port-.*'")
  .requiredOption('--reason <text>', 'why, for whoever is on call next')
  .option('--duration <duration>', 'for how long, such as 30m, 1h30m or 7d', '2h')
  .addOption(new Option('--until <time>', 'when it ends, in RFC 3339').conflicts('duration'))
  .addOption(outputOption('table', 'json'))
  .action(async (targets, _flags, command) =>
    (await import('./silence-run')).addSilence(targets, command.optsWithGlobals()),
  );

const list = subcommand('list', 'list the silences in force, and what each covers')
  .addOption(outputOption('table', 'json'))
  .action(async (_flags, command) => (await import('./silence-run')).listSilences(command.optsWithGlobals()));

const lift = subcommand('lift', 'end silences')
  .argument('<silence...>', 'their ids, as "silence list" shows them')
  .action(async (ids, _flags, command) => (await import('./silence-run')).liftSilences(ids, command.optsWithGlobals()));

/** The server's flags are its own, so that they may also come before `list` and `lift`. */
export const silenceCommand = serverOptions(new Command('silence'), localServer())
  .description('add, list and lift silences')
  .addCommand(add, { isDefault: true })
  .addCommand(list)
  .addCommand(lift);
