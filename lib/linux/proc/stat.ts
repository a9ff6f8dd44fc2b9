/** USER_HZ, which is 100 on every architecture that Node.js runs on. */
export const MS_PER_TICK = 10;
const KERNEL_THREAD = 0x00200000;

export type Stat = {
  pid: number;
  name: string;
  ppid: number;
  /** Since boot. With the pid, it tells a process from a later one that reuses the pid. */
  startTicks: number;
  /** Neither a zombie nor a kernel thread. */
  running: boolean;
  /** By a signal or a debugger. */
  stopped: boolean;
};

/** The name may hold spaces, brackets and newlines, so it ends at the last bracket. */
export function parseStat(text: string): Stat | undefined {
  const nameEnd = text.lastIndexOf(')');
  const fields = text.slice(nameEnd + 2).split(' ', 20);
  if (nameEnd < 0 || fields.length < 20) return undefined;
  return {
    pid: parseInt(text),
    // A slice would keep the whole line in memory, for every process.
    name: Buffer.from(text.slice(text.indexOf('(') + 1, nameEnd)).toString(),
    ppid: Number(fields[1]),
    startTicks: Number(fields[19]),
    running: fields[0] !== 'Z' && fields[0] !== 'X' && (Number(fields[6]) & KERNEL_THREAD) === 0,
    stopped: fields[0] === 'T' || fields[0] === 't',
  };
}

/** From /proc/stat, in epoch milliseconds. */
export function parseBootTime(lines: Iterable<string>): number {
  for (const line of lines) if (line.startsWith('btime ')) return Number(line.slice(6)) * 1000;
  throw new Error('/proc/stat gives no boot time');
}
