import { setTimeout as sleep } from 'node:timers/promises';

const WRITERS = 16;
/** Waking the writer, etcd and the API server for each object takes three times the CPU that a batch does. */
export const BATCH_MS = 200;

/** Works through a range of numbers, several at a time. */
export async function forRange(from: number, to: number, work: (index: number) => Promise<unknown>) {
  let next = from;
  const worker = async () => {
    while (next < to) await work(next++);
  };
  await Promise.all(Array.from({ length: WRITERS }, worker));
}

/** Starts work at an even rate, or in batches `batchMs` apart, until `stop`, which tells how much was done and rejects if any failed. */
export function atRate(perSecond: number, work: (turn: number) => Promise<unknown>, batchMs = 1) {
  const startedAt = performance.now();
  let stopped = false;
  let turns = 0;
  let done = 0;
  const worker = async () => {
    while (!stopped) {
      const turn = turns++;
      const dueAt = startedAt + batchMs * Math.floor((turn * 1000) / perSecond / batchMs);
      while (!stopped && performance.now() < dueAt) await sleep(Math.min(200, dueAt - performance.now()));
      if (stopped) return;
      await work(turn);
      done++;
    }
  };
  const running = Promise.all(Array.from({ length: 2 * WRITERS }, worker));
  running.catch(() => {});
  return {
    async stop() {
      stopped = true;
      await running;
      return { done, perSecond: (done * 1000) / (performance.now() - startedAt) };
    },
  };
}
