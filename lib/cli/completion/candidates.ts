import type { Command, Option } from 'commander';
import ms, { type StringValue } from 'ms';
import { Remote } from '@/lib/cli/remote';
import type { GroupsResponse, NodeListResponse } from '@/lib/model/api';
import { FINDING_KINDS, findingStateSchema, SEVERITIES } from '@/lib/model/finding';
import { nodeFilterSchema } from '@/lib/model/matrix';
import type { Silence } from '@/lib/model/silence';

/** A key press waits this long for each answer of the server, unless --timeout is given. */
const TIMEOUT = '2s';
/** Names come from the cluster, and the shell puts a candidate on the command line. */
const PLAIN_WORD = /^[\w.:@/=-]+$/;

/** Those of `silence` count for its subcommands too, unlike those of `portlight` itself. */
const optionsOf = (command: Command) => [
  ...command.createHelp().visibleOptions(command),
  ...(command.parent?.parent ? command.parent.options : []),
];
const optionNamed = (command: Command, flag?: string) =>
  optionsOf(command).find(({ long, short }) => flag !== undefined && (long === flag || short === flag));

/** The command that the words lead to, and the values that they give its flags. */
function readWords(program: Command, words: string[]) {
  let command = program;
  const values = new Map<string, string>();
  let waiting: Option | undefined;
  for (const word of words) {
    if (waiting) {
      values.set(waiting.name(), word);
      waiting = undefined;
      continue;
    }
    const [flag, ...value] = word.split('=');
    const subcommand = (name: string) => command.commands.find((each) => each.name() === name);
    // `silence` stands for `silence add`, once a word is neither a subcommand nor one of its own flags.
    if (!optionNamed(command, flag)) command = subcommand(word) ?? subcommand('add') ?? command;
    const option = optionNamed(command, flag);
    if (option && value.length) values.set(option.name(), value.join('='));
    else if (option?.required) waiting = option;
  }
  const valueOf = (name: string): string | undefined => {
    const option = optionNamed(command, `--${name}`);
    return (
      values.get(name) || process.env[option?.envVar ?? ''] || (name === 'timeout' ? TIMEOUT : option?.defaultValue)
    );
  };
  return { command, waiting, valueOf };
}

async function askServer(what: string, valueOf: (name: string) => string | undefined): Promise<string[]> {
  const server = valueOf('server');
  if (!server || valueOf('from')) return [];
  const timeout = ms(valueOf('timeout') as StringValue);
  const flags = { server, cluster: valueOf('cluster'), tokenFile: valueOf('token-file'), timeout };
  if (what === 'cluster') return (await Remote.clusters(flags)).map(({ name }) => name);
  const remote = await Remote.open(flags);
  if (what === 'node') return (await remote.json<NodeListResponse>('/nodes')).nodes.map(({ name }) => name);
  if (what === 'silence') return (await remote.json<{ silences: Silence[] }>('/silences')).silences.map(({ id }) => id);
  return (await remote.json<GroupsResponse>('/groups', { state: 'all' })).groups.map(({ id }) => id);
}

/** By the name of a flag or an argument, what the server is asked for. */
const FROM_SERVER: Record<string, string> = {
  cluster: 'cluster',
  node: 'node',
  'exact-node': 'node',
  group: 'group',
  'port|id': 'group',
  'id|matcher': 'group',
  silence: 'silence',
};

/** The API checks these, so that a newer server's values pass, and the flags therefore list no choices. */
const VALUES: Record<string, readonly string[]> = {
  'findings kind': FINDING_KINDS,
  'findings severity': SEVERITIES,
  'findings state': [...findingStateSchema.options, 'all'],
  'ports state': nodeFilterSchema.shape.state.unwrap().options,
};

/** What may stand in place of the last word, which is the one being typed. */
export async function candidatesFor(program: Command, words: string[]): Promise<string[]> {
  const typed = words.at(-1) ?? '';
  const [, prefix = '', flag] = /^((--[\w-]+)=)/.exec(typed) ?? [];
  const isFlag = !flag && typed.startsWith('-');
  const { command, waiting, valueOf } = readWords(program, [
    ...words.slice(0, -1),
    ...(flag ? [flag] : isFlag ? ['--'] : []),
  ]);
  const help = command.createHelp();
  const valuesOf = async (taker?: { name(): string; argChoices?: string[] }) => {
    const what = FROM_SERVER[taker?.name() ?? ''];
    const known = taker?.argChoices ?? VALUES[`${command.name()} ${taker?.name()}`];
    // A server that is down must not print an error over the prompt.
    return known ?? (what ? await askServer(what, valueOf).catch(() => []) : []);
  };
  const all = waiting
    ? (await valuesOf(waiting)).map((value) => prefix + value)
    : isFlag
      ? optionsOf(command).flatMap(({ long }) => long ?? [])
      : [
          ...help.visibleCommands(command).map((each) => each.name()),
          ...(await valuesOf(command.registeredArguments[0])),
        ];
  return all.filter((candidate) => candidate.startsWith(typed) && PLAIN_WORD.test(candidate));
}
