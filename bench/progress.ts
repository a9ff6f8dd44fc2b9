import { clearLine, cursorTo } from 'node:readline';
import type { Progress } from './measurement';

const LOG_EVERY_MS = 10_000;

/** One line that rewrites itself on a terminal; elsewhere a line every few seconds. */
export function progressOf(step: string): Progress {
  const { stderr } = process;
  let loggedAt = -Infinity;
  return (text) => {
    const line = `[${(process.uptime() / 60).toFixed(1)} min] ${step}: ${text}`;
    if (stderr.isTTY) {
      clearLine(stderr, 0);
      stderr.write(line.slice(0, stderr.columns - 1));
      cursorTo(stderr, 0);
    } else if (performance.now() - loggedAt > LOG_EVERY_MS) {
      loggedAt = performance.now();
      stderr.write(`${line}\n`);
    }
  };
}

/** A line that stays. */
export function note(text: string) {
  if (process.stderr.isTTY) clearLine(process.stderr, 0);
  process.stderr.write(`${text}\n`);
}
