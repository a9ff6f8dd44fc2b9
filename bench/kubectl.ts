import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { NAMESPACE, type ControlPlane } from '@/e2e/lab/control-plane';
import { tool } from '@/e2e/lab/tools';
import { leasesPath, SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';

const OWNERS_OF_PORT =
  '.items[] | .metadata.name as $node | .spec.listeners[] | select(.port == 10256) | [$node, .owners[].name] | @tsv';

function start(path: string, args: string[], input?: Readable) {
  const child = spawn(path, args, { stdio: ['pipe', 'pipe', 'inherit'], env: { ...process.env, GOGC: undefined } });
  input?.pipe(child.stdin);
  const succeeded = once(child, 'close').then(([code]) => {
    if (code !== 0) throw new Error(`${path} ended with ${code}`);
  });
  return { output: child.stdout, succeeded };
}

const kubectl = (plane: ControlPlane, ...args: string[]) =>
  start(tool('kubectl'), ['--kubeconfig', plane.kubeconfig, '--cache-dir', join(plane.folder, 'kubectl'), ...args]);

/** Asks who holds one port across the fleet, as one would without Portlight. */
export async function queryWithJq(plane: ControlPlane) {
  const get = kubectl(plane, 'get', 'sockettables', '-o', 'json');
  const jq = start(tool('jq'), ['-r', OWNERS_OF_PORT], get.output);
  let bytes = 0;
  get.output.on('data', (chunk: Buffer) => (bytes += chunk.length));
  const [answer] = await Promise.all([text(jq.output), get.succeeded, jq.succeeded]);
  return { bytes, rows: answer.trim().split('\n').length };
}

/** Fetches every object that the server lists at its start, and parses none. */
export async function listRaw(plane: ControlPlane) {
  const core = ['nodes', 'pods', 'services', 'events'].map((name) => `/api/v1/${name}`);
  for (const path of [SOCKET_TABLES_PATH, leasesPath(NAMESPACE), ...core]) {
    let token: string | undefined = '';
    while (token !== undefined) {
      const get = kubectl(plane, 'get', '--raw', `${path}?limit=500&continue=${token}`);
      const [page]: [string, void] = await Promise.all([text(get.output), get.succeeded]);
      token = /"continue":"([^"]+)"/.exec(page)?.[1];
    }
  }
}
