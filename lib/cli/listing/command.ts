import { InvalidArgumentError, Option } from 'commander';
import type { FromFlags } from '@/lib/cli/captured-cluster';
import { catalogOption, durationOption, outputOption } from '@/lib/cli/flags';
import type { RemoteFlags } from '@/lib/cli/remote';
import { remoteCommand } from '@/lib/cli/remote-flags';
import type { Severity } from '@/lib/model/finding';
import { parseMoment } from './moment';

export const FILTERS = [
  'port',
  'selector',
  'node',
  'fact',
  'owner',
  'at',
  'state',
  'kind',
  'severity',
  'group',
  'id',
] as const;
export type Filters = Partial<Record<(typeof FILTERS)[number], string>>;
export type ListingFlags = RemoteFlags &
  FromFlags &
  Filters & {
    exactNode?: string[];
    allClusters?: boolean;
    watch?: boolean;
    interval: number;
    failOn?: Severity;
    output: string;
    headers: boolean;
  };

/** A runbook's variable that was never set must not choose every node. */
function parseNames(text: string, earlier: string[] = []) {
  const names = text.split(/[\s,]+/).filter(Boolean);
  if (names.length === 0) throw new InvalidArgumentError("Write a node's name.");
  return [...earlier, ...names.map((name) => name.replace(/^node\//, ''))];
}

export const listingCommand = (name: string, description: string, ...formats: string[]) =>
  remoteCommand(name, description)
    .addOption(new Option('-A, --all-clusters', "all of the server's clusters"))
    .option('-l, --selector <selector>', 'only nodes with these labels')
    .option('--node <name>', 'only nodes whose name holds this')
    .option('--exact-node <name>', 'only the node with this whole name; may repeat', parseNames)
    .option('--fact <value>', 'only nodes with this version, image, revision, provider id or boot id')
    .option('--owner <name>', 'only this process, pod or unit')
    .option('--at <time>', 'a past moment: how long ago, such as 10m, or a time in RFC 3339', parseMoment)
    .addOption(new Option('-w, --watch', 'list, and then print each change').conflicts('at'))
    .addOption(durationOption('--interval <duration>', 'with --watch: how often to ask', '2s', '100ms'))
    .option('--pool-label <label>', 'with --from: node label whose value makes nodes peers')
    .addOption(catalogOption())
    .option('--no-headers', 'leave out the header row')
    .addOption(outputOption('table', 'wide', 'json', 'yaml', 'csv', ...formats))
    .hook('preAction', (command) => {
      const { from, watch, allClusters, output } = command.opts<ListingFlags>();
      if (from && (watch || allClusters))
        command.error(`error: --from cannot be used with --${watch ? 'watch' : 'all-clusters'}`);
      if (watch && !['table', 'wide', 'json'].includes(output)) command.error(`error: --watch cannot print ${output}`);
      // A flag that is typed wins over a variable.
      if (!allClusters || command.getOptionValueSource('cluster') !== 'cli') return;
      if (command.getOptionValueSource('allClusters') === 'cli')
        command.error('error: give either --cluster or --all-clusters');
      command.setOptionValue('allClusters', false);
    });

/** The API's parameters. There, `=name` is a whole name. */
export function filtersOf({ exactNode = [], ...flags }: ListingFlags): Filters {
  const node = [flags.node || [], exactNode.map((name) => `=${name}`)].flat().join(',') || undefined;
  return { ...Object.fromEntries(FILTERS.map((name) => [name, flags[name]])), node };
}
