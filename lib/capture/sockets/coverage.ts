import type { ToolRun } from '@/lib/capture/shell/command';
import { PROTOCOLS, type Protocol } from '@/lib/model/port';
import type { Socket } from '@/lib/model/socket-table';

type Selection = { protocols: Protocol[]; everyListener: boolean; headerless?: boolean };

const LETTERS: Record<Protocol, string> = { tcp: 't', udp: 'u', sctp: 'S' };
const LONG_FLAGS = new Map([
  ...Object.entries({
    ...LETTERS,
    listening: 'l',
    all: 'a',
    numeric: 'n',
    processes: 'p',
    program: 'p',
    programs: 'p',
  }),
  ...Object.entries({ extended: 'e', extend: 'e', wide: 'W', oneline: 'O', 'no-header': 'H', info: 'i', memory: 'm' }),
]);
/** Flags that hide no listener. Any other word may be a filter. */
const HARMLESS = { ss: /^[tuSlanpeomirHOwxZz]*$/, netstat: /^[tuSlanpeovWTwxZ]*$/ };

function lsofSelection(args: string[]): Selection {
  const text = args.join(' ').replace(/-s ?TCP:LISTEN|\+c ?\d+/gi, '');
  const [, only, rest] = /^(?:-[nPRlw]+ *)*-[nPRlw]*i ?(tcp|udp)?(.*)$/i.exec(text.trim()) ?? [];
  return {
    protocols: only ? [only.toLowerCase() as Protocol] : ['tcp', 'udp'],
    everyListener: rest !== undefined && /^(?: +-[nPRlw]+)* *$/.test(rest),
  };
}

/** What a run was asked to list. */
export function selectionOf({ tool, args }: ToolRun): Selection {
  if (tool === 'lsof') return lsofSelection(args);
  const words = args
    .join(' ')
    .replace(/\bstate listening$/, '-l')
    .split(' ');
  const flags = words
    .map((word) => (/^-\w/.test(word) ? word.slice(1) : (LONG_FLAGS.get(word.slice(2)) ?? '?')))
    .join('');
  const asked = PROTOCOLS.filter((protocol) => flags.includes(LETTERS[protocol]));
  return {
    protocols: asked.length || /[wx]/.test(flags) ? asked : ['tcp', 'udp'],
    everyListener: /[la]/.test(flags) && HARMLESS[tool === 'ss' ? 'ss' : 'netstat'].test(flags),
    headerless: flags.includes('H'),
  };
}

/** Without its command, a listing of a single port or a single program was probably filtered. */
function looksUnfiltered(listeners: Socket[]): boolean {
  const programs = new Set(listeners.map(({ owners }) => owners[0]?.name));
  return new Set(listeners.map(({ port }) => port)).size > 1 && (programs.size > 1 || programs.has(undefined));
}

/** The protocols of which an intact listing shows every listener. A doubtful listing counts as partial. */
export function completeProtocols(listing: {
  tool: string;
  run?: ToolRun;
  header: boolean;
  root: boolean;
  listeners: Socket[];
}): Protocol[] {
  const { tool, run, header, root, listeners } = listing;
  const seen = PROTOCOLS.filter((wanted) => listeners.some(({ protocol }) => protocol === wanted));
  let proven = header && looksUnfiltered(listeners) ? seen : [];
  if (run) {
    const { protocols, everyListener, headerless } = selectionOf(run);
    const intact = run.shows === 'listen-rows' || (run.shows === 'all' && (header || headerless));
    proven = everyListener && intact && listeners.length > 0 ? protocols : [];
    if (run.shows === 'listen-rows' || run.args.includes('listening'))
      proven = proven.filter((protocol) => protocol !== 'udp');
  }
  // Every node has a TCP listener, and ss prints those last.
  if (!seen.includes('tcp')) proven = proven.filter((protocol) => protocol !== 'tcp');
  // lsof sees neither other users' sockets without root, nor the kernel's UDP tunnels.
  return tool === 'lsof' ? proven.filter((protocol) => root && protocol === 'tcp') : proven;
}
