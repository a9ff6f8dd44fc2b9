import { Tinypool, type TinypoolChannel } from 'tinypool';
import { Refusal } from '@/lib/model/refusal';
import type { Jobs, Outcome, Task } from './worker';

/** Jobs that may wait behind the one that runs. */
export const MAX_WAITING = 16;
/** An idle worker takes about 70 MiB, and starting one about half a second. */
const IDLE_MS = 30_000;
/** A process keeps the memory that it once needed, so one whose heap has grown past this is replaced after its job. */
const REPLACE_ABOVE_BYTES = 100 * 2 ** 20;

type Job<Name extends keyof Jobs> = Jobs[Name] extends (input: infer Input, ask: infer Ask) => infer Result
  ? { input: Input; answer: Ask; result: Awaited<Result> }
  : never;

export type RunOptions<Answer> = {
  /** Stops the job, whether it waits or runs. A route passes `clientGone(c)`. */
  signal?: AbortSignal;
  /** Answers the job's questions. A large input is fetched this way, a slice at a time and only once the job runs. */
  answer?: Answer;
  /** The job is a later part of a response that has begun, which a full queue must not cut short. */
  admitted?: boolean;
};

/**
 * Runs the jobs of worker.ts, one at a time, in a worker with a limit on its heap.
 *
 * The worker is a process. A worker thread that passes its limit in one large allocation, such as the text of an
 * import, makes V8 abort the whole server.
 */
export class WorkerPool {
  private pool?: Tinypool;
  private jobs = 0;
  private idle?: NodeJS.Timeout;

  constructor(
    /** What the jobs are called in a refusal. */
    private readonly work: string,
    private readonly memoryMiB: number,
    private readonly onError: (error: unknown) => void,
  ) {}

  async run<Name extends keyof Jobs>(
    name: Name,
    input: Job<Name>['input'],
    { signal, answer, admitted }: RunOptions<Job<Name>['answer']> = {},
  ): Promise<Job<Name>['result']> {
    if (this.jobs > MAX_WAITING && !admitted)
      throw new Refusal(
        'unavailable',
        `The server is busy: ${MAX_WAITING} ${this.work} are waiting. Try again shortly.`,
      );
    clearTimeout(this.idle);
    this.jobs++;
    const failed = new AbortController();
    try {
      const outcome: Outcome = await (this.pool ??= this.start()).run({ name, input } satisfies Task, {
        signal: AbortSignal.any([failed.signal, ...(signal ? [signal] : [])]),
        channel: answering(answer as Answer, (error) => failed.abort(error)),
      });
      if ('refusal' in outcome) throw new Refusal(outcome.refusal.code, outcome.refusal.message);
      return outcome.result as Job<Name>['result'];
    } catch (error) {
      if (signal?.aborted) throw new Refusal('bad-request', 'The client closed the connection.');
      failed.signal.throwIfAborted();
      // A job's own errors are sent back. What ends its process is V8's heap limit, or the kernel's OOM killer.
      if ((error as Error).message !== 'Worker exited unexpectedly') throw error;
      throw new Refusal(
        'too-large',
        `A worker ran out of memory on this request. Its limit is ${this.memoryMiB} MiB: ask for less at a time, or raise --worker-memory.`,
      );
    } finally {
      if (--this.jobs === 0) this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
    }
  }

  /** Ends the worker and fails its jobs. A later job starts another. */
  async stop() {
    const { pool } = this;
    this.pool = undefined;
    await pool?.destroy().catch(this.onError);
  }

  private start() {
    const pool = new Tinypool({
      // The build puts it beside this file's bundle.
      filename: new URL('./worker.js', import.meta.url).href,
      runtime: 'child_process',
      serialization: 'advanced',
      execArgv: [`--max-old-space-size=${this.memoryMiB}`, '--heap-growing-percent=40'],
      // Only below this minimum does Tinypool replace a worker that has ended, for the jobs that still wait.
      minThreads: 1,
      maxThreads: 1,
      maxMemoryLimitBeforeRecycle: REPLACE_ABOVE_BYTES,
    });
    pool.on('error', (error) => {
      this.onError(error);
      // Tinypool gives up on a worker that cannot start, and would leave the waiting jobs unanswered.
      if (pool.threads.length === 0 && pool === this.pool) void this.stop();
    });
    return pool;
  }
}

type Answer = (question: unknown) => unknown;

function answering(answer: Answer, onError: (error: unknown) => void): TinypoolChannel {
  let send: ((message: unknown) => void) | undefined;
  return {
    onMessage: (toWorker) => (send = toWorker),
    onClose: () => (send = undefined),
    async postMessage({ question }) {
      try {
        const message = { answer: await answer(question) };
        send?.(message);
      } catch (error) {
        onError(error);
      }
    },
  };
}

/** An upload lasts as long as its client takes, so imports have a worker of their own and hold up nothing else. */
export function createWorkers(memoryMiB: number, onError: (error: unknown) => void) {
  return {
    uploads: new WorkerPool('imports', memoryMiB, onError),
    queries: new WorkerPool('checks and exports', memoryMiB, onError),
  };
}
export type Workers = ReturnType<typeof createWorkers>;
