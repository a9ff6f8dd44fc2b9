// Runs in a thread of its own, so that the benchmark's own work never counts as the server's wait.
import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';

const PAUSE_MS = 20;

for (;;) {
  const sentAt = performance.now();
  // A new connection each time, as a kubelet's probe makes.
  const [reply] = await once(get(`${workerData}/healthz`, { agent: false }), 'response');
  await once(reply.resume(), 'end');
  parentPort.postMessage(performance.now() - sentAt);
  await sleep(PAUSE_MS);
}
