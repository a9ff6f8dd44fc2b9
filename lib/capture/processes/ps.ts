import type { Process } from '@/lib/model/socket-table';
import type { ToolRun } from '@/lib/capture/shell/command';
import { programName } from '@/lib/capture/sockets/row';

const START = String.raw`\S+(?: \d\d?)?`;
const TTY = String.raw`(?:\?|pts/\d+|tty\w+|console)`;
const TIME = String.raw`(?:\d+-)?\d+[:h]\d\d(?::\d\d)?`;
const PID = String.raw`(?<pid>\d{1,7})`;
const PARENT = String.raw`${PID} (?<ppid>\d{1,7})`;

/** The layouts that can be told without their header, which `grep` removes. */
const LAYOUTS = [
  String.raw`\S+ ${PARENT} (?:\d+ ){1,3}${START} ${TTY} (?:[A-Z]\S* )?${TIME}`, // -ef, -eF, -eLf
  String.raw`\S+ ${PID} [\d.,]+ [\d.,]+ \S+ \S+ ${TTY} \S+ ${START} ${TIME}`, // aux
  String.raw`\d [A-Z] \S+ ${PARENT} (?:\S+ ){6,7}${TTY} ${TIME}`, // -el, -elf
  String.raw`${PID} ${TTY} (?:[A-Z]\S* )?${TIME}`, // -e, ax
  String.raw`${PID} [a-z_\d][\w-]* \d+[:h]\d\d`, // BusyBox
  String.raw`${PID} [a-z_][\w-]* \d+[mg]? [RSDZT][WN<]{0,2}`, // BusyBox, with VSZ and STAT
].map((layout) => new RegExp(`^${layout} (?<command>.+)`));

const COMMAND_COLUMN = /^(?:CMD|COMMAND|ARGS|COMM|UCMD)$/;
const LONG_START = /\b[A-Z][a-z]{2} [A-Z][a-z]{2} \d\d? [\d:]{8} \d{4}\b|\b[A-Z][a-z]{2} \d\d\b/;

/** Without these, a journal's `Jun 11 10:00:00` below a header would pass for a user and a pid. */
const CELL_SHAPES = new Map(
  Object.entries({
    PID: /^\d{1,7}$/,
    PPID: /^\d+$/,
    '%CPU': /^[\d.,]+$/,
    TIME: /\d[:h]\d/,
    USER: /^[^:]+$/,
    COMMAND: /^(?!\d\d:)/,
    CMD: /^(?!\d\d:)/,
  }),
);

export function parsePsHeader(head: string): string[] | undefined {
  if (!head.includes('PID') || /[a-z]/.test(head)) return undefined;
  const columns = head.split(/\s+/);
  return columns.includes('PID') && columns.some((column) => COMMAND_COLUMN.test(column)) ? columns : undefined;
}

/** The columns that the command line chose, as with `ps -o pid,comm`. */
export function columnsOf({ tool, args }: ToolRun): string[] | undefined {
  if (tool === 'pgrep') return args.some((arg) => /^-\w*[al]|^--list/.test(arg)) ? ['PID', 'CMD'] : undefined;
  const lists = args.filter((_, index) => /^(?:-?[a-zA-Z]*o|--format)$/.test(args[index - 1] ?? ''));
  return parsePsHeader(
    lists
      .join(',')
      .toUpperCase()
      .replace(/[=:][^,]*/g, '')
      .replaceAll(',', ' '),
  );
}

function byColumns(text: string, columns: string[]): Record<string, string | undefined> | undefined {
  const cells = text.replace(LONG_START, '-').split(' ');
  const cell = (name: string) => cells[columns.indexOf(name)];
  const fits = (column: string, index: number) => CELL_SHAPES.get(column)?.test(cells[index]!) ?? true;
  if (cells.length < columns.length || !columns.every(fits)) return undefined;
  const at = columns.findLastIndex((column) => COMMAND_COLUMN.test(column));
  return { pid: cell('PID'), ppid: cell('PPID'), cgroup: cell('CGROUP'), command: cells.slice(at).join(' ') };
}

/** `gone`: a zombie, or a run that only prints its version. Only the executable's name is kept of a command line. */
export function parsePsRow(head: string, columns?: string[]): Process | 'gone' | undefined {
  if (!columns && !/^\S+\s+(?:\S+\s+){0,2}\d/.test(head)) return undefined;
  const text = head.replace(/\s+/g, ' ');
  const found =
    (columns && byColumns(text, columns)) ?? LAYOUTS.find((layout) => layout.test(text))?.exec(text)?.groups;
  if (!found) return undefined;

  // A tree's branches, and the name that BusyBox puts in braces.
  const command = found.command!.replace(/^(?:[|│]\s|\\_ |[`├└|][-─] ?)*(?:\{[^}]*\} )?/, '');
  if (/<defunct>|\s--(?:version|help)$/.test(command)) return 'gone';
  const inHyperkube = /^\S*hyperkube (?:kube-)?(proxy|apiserver|scheduler|controller-manager|kubelet)\b/.exec(
    command,
  )?.[1];
  return {
    pid: Number(found.pid),
    name: inHyperkube?.replace(/^(?!kubelet)/, 'kube-') ?? programName(command),
    ppid: /^\d{1,7}$/.test(found.ppid ?? '') ? Number(found.ppid) : undefined,
    cgroup: /:(\/[^,;]+)/.exec(found.cgroup ?? '')?.[1],
  };
}

/** Whether a run lists the processes of every user. */
export const listsEveryProcess = ({ tool, args, shows }: ToolRun) =>
  tool === 'ps' && shows === 'all' && args.some((arg) => /^-[a-zA-Z]*[eA]|^-?(?=\w*a)\w*x/.test(arg));
