import { Command, Option } from 'commander';
import { durationOption, outputOption, parseUrl } from './flags';

/** A command that asks a running server. */
export const remoteCommand = (
  name: string,
  description: string,
  server = new Option('--server <url>', 'the dashboard').default('http://127.0.0.1:3000'),
) =>
  new Command(name)
    .description(description)
    .addOption(server.argParser(parseUrl))
    .option('--cluster <name>', 'needed where the server has several')
    .option('--token-file <file>', 'a Kubernetes token to sign in with')
    .addOption(durationOption('--timeout <duration>', 'how long to wait for the server', '20s', '1ms'));

export const listingCommand = (name: string, description: string) =>
  remoteCommand(name, description)
    .argument('[port]', 'ports to show, such as 10256, udp/53 or 30000-32767')
    .option('-l, --selector <selector>', 'only nodes with these labels')
    .option('--node <name>', 'only nodes whose name holds this')
    .option('--owner <name>', 'only this process, pod or unit')
    .option('--at <time>', 'a past moment, in RFC 3339')
    .option('--no-headers', 'leave out the header row')
    .addOption(outputOption('table', 'wide', 'json', 'yaml', 'csv'));
