// The entry of a worker process, built as dist/worker.js. The server imports only its types.
import { once } from 'node:events';
import { InputError } from '@/lib/model/input-error';
import { Refusal } from '@/lib/model/refusal';
import { checkManifests } from './jobs/check';
import { createImport } from './jobs/create-import';
import { exportPorts } from './jobs/export-ports';
import { openImport } from './jobs/open-import';
import { previewImport } from './jobs/preview-import';

/**
 * A job takes its input and a function that asks the server for more. The server's main thread copies and decodes
 * whatever passes between them, so a job asks for a large input in slices and gives a large result as bytes.
 */
const JOBS = { createImport, previewImport, openImport, checkManifests, exportPorts };

export type Jobs = typeof JOBS;
export type Task = { name: keyof Jobs; input: unknown };
export type Outcome = { result: unknown } | { refusal: Pick<Refusal, 'code' | 'message'> };

async function ask(question?: unknown) {
  process.send!({ question });
  const [{ answer }] = await once(process, 'message');
  return answer;
}

export default async function runJob({ name, input }: Task): Promise<Outcome> {
  try {
    return { result: await JOBS[name](input as never, ask) };
  } catch (error) {
    // An error loses its class on the way to the server.
    if (!(error instanceof InputError)) throw error;
    return { refusal: { code: error instanceof Refusal ? error.code : 'bad-request', message: error.message } };
  }
}
