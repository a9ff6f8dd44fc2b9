// Import this file dynamically and from one place only: that makes it a file of its own in dist/, which a worker can load.
import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { readCaptures } from '@/lib/capture/read-captures';
import { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { InputError } from '@/lib/model/input-error';

type Job = { files: { name: string; bytes: Uint8Array<ArrayBuffer> }[]; components: Component[]; node?: string };
type Capture = ReturnType<typeof readCaptures>;
type Outcome = { capture: Capture } | { refusal: string };

function read({ files, components, node }: Job): Outcome {
  try {
    return { capture: readCaptures(files, { catalog: new Catalog(components), node }) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message };
    throw error;
  }
}

parentPort?.postMessage(read(workerData as Job));

async function runWorker(job: Job): Promise<Capture> {
  const worker = new Worker(new URL(import.meta.url), {
    workerData: job,
    transferList: job.files.map(({ bytes }) => bytes.buffer),
  });
  const [outcome] = (await once(worker, 'message')) as [Outcome];
  if ('refusal' in outcome) throw new InputError(outcome.refusal);
  return outcome.capture;
}

let queue: Promise<unknown> = Promise.resolve();

/** Parses in a thread, so that a large import stalls no live view, and one at a time, so that memory stays bounded. */
export function readCapturesApart(job: Job): Promise<Capture> {
  const result = queue.then(() => runWorker(job));
  queue = result.then(
    () => undefined,
    () => undefined,
  );
  return result;
}
