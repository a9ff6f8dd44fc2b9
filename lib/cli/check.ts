import { InvalidArgumentError, Option } from 'commander';
import type { PortRange } from '@/lib/model/port';
import type { CheckFlags } from './check-files';
import { catalogOption, outputOption, policyOption } from './flags';
import { remoteCommand } from './remote-flags';

function parseRange(text: string): PortRange {
  const [from = 0, to = 0] = /^\d+-\d+$/.test(text) ? text.split('-').map(Number) : [];
  if (from < 1 || from > to || to > 65535) throw new InvalidArgumentError('Write a range such as 30000-32767.');
  return { from, to };
}

const server = new Option('--server <url>', 'the dashboard');

export const checkCommand = remoteCommand('check', 'say on which nodes manifests would collide, and with whom', server)
  .argument('<file...>', 'YAML or JSON manifests; - is standard input')
  .option('-n, --namespace <name>', 'the namespace of manifests that name none')
  .option('--node-port-range <range>', "the API server's, if not 30000-32767", parseRange)
  .addOption(catalogOption())
  .addOption(policyOption())
  .addOption(outputOption('text', 'json', 'sarif'))
  .addHelpText(
    'after',
    '\nExits 1 on a collision or a port that the policy does not allow, 2 on bad input, 3 if there was none but something could not be seen, else 0.',
  )
  .action(async (paths: string[], flags: CheckFlags) => (await import('./check-files')).checkFiles(paths, flags));
