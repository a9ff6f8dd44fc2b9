import { pino, type Logger } from 'pino';

export type LogFlags = { logLevel: string; logFormat?: 'json' | 'text' };

function writeText(line: string) {
  const { level, time, msg, err, ...fields } = JSON.parse(line) as { err?: { stack?: string } } & Record<
    string,
    unknown
  >;
  const details = Object.entries(fields).map(
    ([key, value]) => `${key}=${key === 'url' ? value : JSON.stringify(value)}`,
  );
  process.stdout.write(
    `${String(time).slice(11, 19)} ${level} ${[msg, ...details, err?.stack ?? ''].join(' ').trim()}\n`,
  );
}

/** JSON lines, or for a person at a terminal the same as text. */
export function createLog({ logLevel, logFormat = process.stdout.isTTY ? 'text' : 'json' }: LogFlags): Logger {
  const options = {
    level: logLevel,
    base: null,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level: string) => ({ level }) },
  };
  return pino(options, logFormat === 'text' ? { write: writeText } : process.stdout);
}
