import { Command, InvalidArgumentError, Option } from 'commander';
import { AGENT_PARTS } from './agent';

export const PARTS = [
  'api',
  'start',
  'screen',
  'latency',
  'change',
  'memory',
  ...AGENT_PARTS,
  'scan',
  'bundle',
  'quiet',
  'history',
  'exposure',
  'policy',
  'leads',
  'outage',
  'clusters',
] as const;
export type PartName = (typeof PARTS)[number];

export type Options = {
  only?: PartName[];
  small: number;
  large: number;
  timeScale: number;
  changes: number;
  recorded: number;
  cache?: string;
};

function positive(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('Give a number above 0.');
  return Number(text);
}

const whole = (text: string) => Math.ceil(positive(text));

export function parseOptions(): Options {
  const command = new Command('npm run bench --')
    .description('Measures the built Portlight against a real API server. docs/performance.md gives the method.')
    .addOption(new Option('--only <part...>', 'run only these parts').choices(PARTS))
    .option('--small <nodes>', 'size of the smaller cluster', whole, 500)
    .option('--large <nodes>', 'size of the larger cluster', whole, 5000)
    .option('--time-scale <factor>', 'multiplies durations and numbers of samples', positive, 1)
    .option('--changes <count>', 'changes in the 30 days of history', whole, 1_000_000)
    .option('--recorded <count>', 'how many of them go through the recorder; the rest are copies', whole, 20_000)
    .option('--cache <folder>', 'keep the loaded clusters and history here, for later runs')
    .parse();
  const options = command.opts<Options>();
  if (options.small >= options.large) command.error('--small must be less than --large.', { exitCode: 2 });
  return options;
}
