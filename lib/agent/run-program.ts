import { spawn } from 'node:child_process';
import { codeOf } from './read';

const TIMEOUT_MS = 8000;
const MAX_BYTES = 2 * 1024 * 1024;

/** Gives a program's output, less what `omit` (a global pattern for whole lines) matches. Rejects with a lasting reason. */
export type RunProgram = (command: [string, ...string[]], omit?: RegExp) => Promise<string>;

/** Without a shell or the agent's environment, and with limits on time and size. */
export const runProgram: RunProgram = ([program, ...args], omit) =>
  new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      env: {
        PATH: `${process.env.PATH ?? '/usr/bin:/bin'}:/usr/sbin:/sbin`,
        LC_ALL: 'C',
      } as unknown as NodeJS.ProcessEnv,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const fail = (reason: string) => {
      clearTimeout(timer);
      child.kill('SIGKILL');
      reject(new Error(`${program} ${reason}`));
    };
    const timer = setTimeout(() => fail(`ran for over ${TIMEOUT_MS / 1000} s`), TIMEOUT_MS);
    child.on('error', (error) =>
      fail(codeOf(error) === 'ENOENT' ? 'is not installed' : `did not start: ${codeOf(error)}`),
    );

    let output = '';
    let unfinished = '';
    let errors = '';
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      const text = unfinished + chunk;
      const end = omit ? text.lastIndexOf('\n') + 1 : text.length;
      // The copy lets go of the chunk, which a part of it would keep in memory.
      output += omit ? Buffer.from(text.slice(0, end).replace(omit, '')).toString() : text;
      unfinished = text.slice(end);
      if (output.length + unfinished.length <= MAX_BYTES) return;
      child.stdout.destroy();
      fail(`printed more than ${MAX_BYTES / 2 ** 20} MiB`);
    });
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => (errors = (errors + chunk).slice(0, 1000)));
    child.on('close', (code, signal) => {
      clearTimeout(timer);
      if (code === 0) resolve(output + unfinished);
      else fail(`failed: ${/^[^#\n].{0,160}/m.exec(errors)?.[0] ?? signal ?? `exit code ${code}`}`);
    });
  });
