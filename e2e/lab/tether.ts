import { spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * Runs a shell script when this process ends, however it ends, unless the returned function was called first.
 * An exit handler would miss SIGKILL; the end of a pipe does not.
 */
export function afterExit(script: string, ...args: string[]): () => void {
  const watcher = spawn('sh', ['-c', `read -r _ || { ${script}; }`, 'sh', ...args], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  watcher.unref();
  (watcher.stdin as Socket).unref().on('error', () => {});
  return () => void watcher.stdin.end('\n');
}

export type Scratch = { path: string; remove(): Promise<void> };

/** A temporary folder that does not outlive this process. */
export function scratchFolder(name: string): Scratch {
  const path = mkdtempSync(join(tmpdir(), `portlight-${name}-`));
  // The pause lets the programs that write there die first.
  const release = afterExit('sleep 2; rm -rf "$1"', path);
  return { path, remove: () => rm(path, { recursive: true, force: true, maxRetries: 3 }).then(release) };
}
