import { execFile } from 'node:child_process';
import { PORTLIGHT } from '@/e2e/lab/root';

/** Runs the built command to its end, with none of the user's settings. */
export function portlight(args: string[], { input = '', env = {} } = {}) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const options = {
      timeout: 120_000,
      env: { NODE_ENV: 'production' as const, PATH: process.env.PATH, HOME: '/nonexistent', ...env },
    };
    const child = execFile(process.execPath, [PORTLIGHT, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin?.end(input);
  });
}
