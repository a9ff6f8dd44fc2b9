import { setImmediate } from 'node:timers/promises';
import { KubeError, type KubeClient } from '@/lib/kube/client';
import { failure } from '@/lib/kube/kube-error';
import { forEachYielding } from '@/lib/model/yielding';

export type StreamOptions = {
  signal: AbortSignal;
  /** How long after its start the server should end the reply. Until then, silence is normal. */
  lastsMs: number;
  /** How late the reply's start, or its end, may be. */
  slackMs: number;
  accept?: string;
  onOpen?(): void;
};

/** Passes on each line of a reply, and fails with ETIMEDOUT if the connection stays open but goes dead. */
export async function readLines(
  client: KubeClient,
  path: string,
  { signal, lastsMs, slackMs, accept, onOpen }: StreamOptions,
  onLine: (line: string) => void,
) {
  signal.throwIfAborted();
  const ending = new AbortController();
  const abort = () => ending.abort(signal.reason);
  signal.addEventListener('abort', abort);
  let timer: NodeJS.Timeout | undefined;
  const expectWithin = (ms: number) => {
    clearTimeout(timer);
    timer = setTimeout(() => ending.abort(new KubeError('No answer in time', { code: 'ETIMEDOUT' })), ms + slackMs);
  };

  try {
    expectWithin(0);
    const body = await client.stream(path, { signal: ending.signal, accept });
    const endsAt = performance.now() + lastsMs;
    expectWithin(lastsMs);
    onOpen?.();
    let partial = '';
    for await (const chunk of body.setEncoding('utf8')) {
      ending.signal.throwIfAborted();
      const lines = (chunk as string).split('\n');
      lines[0] = partial + lines[0];
      partial = lines.pop()!;
      await forEachYielding(lines, (line) => line && onLine(line), ending.signal);
      expectWithin(Math.max(0, endsAt - performance.now()));
      // In a burst of changes, Node would otherwise hand over megabytes before it takes a request.
      await setImmediate();
    }
    if (partial) onLine(partial);
  } catch (error) {
    throw failure(ending.signal.reason ?? error);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
  }
}
