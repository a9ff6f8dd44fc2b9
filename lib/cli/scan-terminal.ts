import { once } from 'node:events';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import { formatCount, plural } from '@/lib/model/count';
import { InputError } from '@/lib/model/input-error';
import type { Progress } from '@/lib/scan/script-result';
import { planPodScan, type PodScanSettings } from '@/lib/scan/pod-scan';
import { Page } from './terminal/page';

const { stdin, stderr } = process;
const LOG_EVERY_MS = 5000;

export function say(text: string) {
  const page = new Page(stderr);
  page.paragraph(text);
  stderr.write(page.toString());
}

async function confirm() {
  if (!stdin.isTTY)
    throw new InputError('Nothing was created, since there is no terminal at which to ask. Pass --yes.');
  stderr.write('Go ahead? [y/N] ');
  // Without `terminal`, Ctrl-C stays a signal.
  const lines = createInterface({ input: stdin, terminal: false });
  const [answer = ''] = await Promise.race([once(lines, 'line'), once(lines, 'close')]);
  lines.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new InputError('Nothing was created.');
}

/** One line that is rewritten on a terminal, and a line now and then in a log. */
function progressLine(): Progress['onProgress'] {
  let loggedAt = performance.now();
  return (done, total) => {
    const text = `Scanning: ${formatCount(done)} of ${plural(total, 'node')} done`;
    if (stderr.isTTY) stderr.write(`\r${text}${done === total ? '\n\n' : ''}`);
    else if (done === total || performance.now() - loggedAt > LOG_EVERY_MS) {
      loggedAt = performance.now();
      say(text);
    }
  };
}

/** Lets `work` clean up after a first Ctrl-C, and then exits. A second one exits at once. */
export async function interruptible<T>(
  stopping: AbortController,
  work: (progress: Progress) => Promise<T>,
): Promise<T> {
  const signals = ['SIGINT', 'SIGTERM'] as const;
  const stop = (signal: (typeof signals)[number]) => {
    stopping.abort(signal);
    stderr.write('\nStopping, and deleting what the scan created.\n');
  };
  for (const signal of signals) process.once(signal, stop);
  try {
    return await work({ signal: stopping.signal, onProgress: progressLine() });
  } finally {
    if (stopping.signal.aborted) process.exit(128 + constants.signals[stopping.signal.reason as 'SIGINT']);
    for (const signal of signals) process.off(signal, stop);
  }
}

/** Says what it will create, asks, and scans. */
export async function scanWithPods(settings: PodScanSettings, yes = false) {
  const stopping = new AbortController();
  const { plan, run } = await planPodScan(settings, stopping.signal);
  if (plan) say(plan);
  if (plan && !yes) await confirm();
  return interruptible(stopping, ({ onProgress }) => run(onProgress));
}
