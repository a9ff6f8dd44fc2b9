import { Command, Option } from 'commander';
import { catalogOption, durationOption, outputOption, parseUrl } from './flags';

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
  server = new Option('--server <url>', 'the dashboard').default('http://127.0.0.1:3000'),
  source: 'required' | 'optional' = 'required',
) =>
  serverOptions(new Command(name), server)
    .description(description)
    .addOption(fromOption())
    .hook('preAction', (command) => chooseSource(command, source));

export const listingCommand = (name: string, description: string) =>
  remoteCommand(name, description)
    .argument('[port]', 'ports to show, such as 10256, udp/53 or 30000-32767')
    .option('-l, --selector <selector>', 'only nodes with these labels')
    .option('--node <name>', 'only nodes whose name holds this')
    .option('--owner <name>', 'only this process, pod or unit')
    .option('--at <time>', 'a past moment, in RFC 3339')
    .option('--pool-label <label>', 'with --from: node label whose value makes nodes peers')
    .addOption(catalogOption())
    .option('--no-headers', 'leave out the header row')
    .addOption(outputOption('table', 'wide', 'json', 'yaml', 'csv'));
