import { execFile, spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { promisify } from 'node:util';
import { afterExit } from './tether';
import { Hopeless, waitFor } from './wait';

const KEPT_CHARACTERS = 200_000;

/** A child process whose output is kept. */
export class Program {
  /** The end of what it wrote to stdout and stderr. */
  output = '';
  running = true;
  /** Its exit code, or null if a signal ended it. */
  readonly exited: Promise<number | null>;

  constructor(readonly child: ChildProcess) {
    const keep = (text: string) => (this.output = (this.output + text).slice(-KEPT_CHARACTERS));
    child.stdout?.setEncoding('utf8').on('data', keep);
    child.stderr?.setEncoding('utf8').on('data', keep);
    child.on('error', (error) => keep(error.message));
    this.exited = new Promise((resolve) =>
      child.on('close', (code) => {
        this.running = false;
        resolve(code);
      }),
    );
  }

  async signal(signal: NodeJS.Signals): Promise<void> {
    this.child.kill(signal);
  }

  /** Sends the signal and waits for the end. */
  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    if (this.running) await this.signal(signal);
    return this.exited;
  }

  /** Like `waitFor`, but fails at once, with the program's output, if it ends first. */
  until<T>(what: string, check: () => T | Promise<T>) {
    return waitFor(what, () => {
      if (!this.running) throw new Hopeless(`Exited while waiting for ${what}:\n${this.output.slice(-4000)}`);
      return check();
    });
  }

  untilOutput(pattern: RegExp) {
    return this.until(`output that matches ${pattern}`, () => pattern.exec(this.output));
  }
}

/** Starts a program that, with its children, does not outlive this process. */
export function startProgram(path: string, args: string[], options: SpawnOptions = {}): Program {
  const child = spawn(path, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options, detached: true });
  if (child.pid) child.on('exit', afterExit('kill -s KILL -- "-$1"', String(child.pid)));
  return new Program(child);
}

/** Runs a short command and gives its stdout. Rejects if it fails. */
export async function run(path: string, args: string[]): Promise<string> {
  return (await promisify(execFile)(path, args, { maxBuffer: 2 ** 26 })).stdout;
}
