// The process that outlives a scan. Its input is a line of kubeconfig settings, then +PATH and -PATH as objects come and go.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { KubeClient } from '@/lib/kube/client';
import type { KubeSettings } from '@/lib/kube/config';
import { deleteObject } from './leftovers';

/** A create that was under way may land after the first delete. */
const PAUSES_MS = [0, 2000, 10_000];

let client: KubeClient | undefined;
const paths = new Set<string>();
for await (const line of createInterface(process.stdin)) {
  if (!client) client = new KubeClient(JSON.parse(line) as KubeSettings);
  else if (line.startsWith('+')) paths.add(line.slice(1));
  else paths.delete(line.slice(1));
}
for (const pauseMs of paths.size > 0 ? PAUSES_MS : []) {
  await sleep(pauseMs);
  await Promise.all(Array.from(paths, (path) => deleteObject(client!, path)));
}
process.exit(0);
