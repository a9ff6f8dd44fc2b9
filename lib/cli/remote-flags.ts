import { Command, Option } from 'commander';
import { durationOption, parseUrl } from './flags';

/** Unlike most lists, it is not split at commas, which a file's name may hold. */
const fromOption = () =>
  new Option('--from <capture>', 'a scan, file, folder or archive to read in place of a server; may repeat').argParser(
    (path, earlier: string[] = []) => [...earlier, path],
  );

/** A pipeline often sets PORTLIGHT_SERVER for all its steps, so a flag that is typed wins over a variable. */
function chooseSource(command: Command, source: 'required' | 'optional') {
  const isTyped = (name: string) => command.getOptionValueSource(name) === 'cli';
  if (isTyped('server') && !isTyped('from')) command.setOptionValue('from', undefined);
  const { from, server, at } = command.opts();
  if (!from && !server && source === 'required')
    command.error("error: give either '--server <url>' or '--from <capture>'");
  if (from && (isTyped('server') || at)) command.error(`error: --from cannot be used with --${at ? 'at' : 'server'}`);
}

export const localServer = () => new Option('--server <url>', 'the dashboard').default('http://127.0.0.1:3000');

export const serverOptions = (command: Command, server: Option) =>
  command
    .addOption(server.argParser(parseUrl))
    .option('--cluster <name>', 'needed where the server has several')
    .option('--token-file <file>', 'a Kubernetes token to sign in with')
    .addOption(durationOption('--timeout <duration>', 'how long to wait for the server', '20s', '1ms'));

/** A command that asks a running server, or reads a capture in its place. */
export const remoteCommand = (
  name: string,
  description: string,
  server = localServer(),
  source: 'required' | 'optional' = 'required',
) =>
  serverOptions(new Command(name), server)
    .description(description)
    .addOption(fromOption())
    .hook('preAction', (command) => chooseSource(command, source));
