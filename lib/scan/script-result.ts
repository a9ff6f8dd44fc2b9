import { setMaxListeners } from 'node:events';
import { Limits } from '@/lib/capture/limits';
import { readCapture } from '@/lib/capture/read-capture';
import { scansOf } from '@/lib/capture/scan/scanned-nodes';
import type { Catalog } from '@/lib/catalog/catalog';
import type { NodeView } from '@/lib/model/node-view';
import type { ScannedNode } from '@/lib/model/scan';

/** What running the script on a host gave: its output, or why there is none. */
export type ScriptResult = { output: Uint8Array } | { unseen: string };

export type Progress = { signal: AbortSignal; onProgress(done: number, total: number): void };

/** `host` is the name that the host gives itself. */
export function readScriptResult(
  result: ScriptResult,
  catalog: Catalog,
): Pick<ScannedNode, 'spec' | 'unseen'> & { host?: string } {
  if ('unseen' in result) return result;
  const [node] = scansOf(readCapture('output', result.output, new Limits()), catalog)[0]?.nodes ?? [];
  if (node) return { host: node.name, spec: node.spec, unseen: node.unseen };
  const said = Buffer.from(result.output.subarray(0, 200)).toString().trim().split('\n')[0];
  return {
    unseen: `The script gave no whole report${said ? ` ("${said}")` : ''}. It takes Linux, and BusyBox or awk, grep and sed.`,
  };
}

/** Works through `items`, a few at a time and in their order, and begins no more once the signal has come. */
export async function mapBounded<Item, Result>(
  items: Item[],
  concurrency: number,
  { signal, onProgress }: Progress,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const waiting = items.entries();
  let done = 0;
  setMaxListeners(0, signal);
  onProgress(done, items.length);
  async function worker() {
    for (const [index, item] of waiting) {
      if (signal.aborted) return;
      results[index] = await work(item);
      if (!signal.aborted) onProgress(++done, items.length);
    }
  }
  await Promise.all(Array.from({ length: concurrency }, worker));
  signal.throwIfAborted();
  return results;
}

/** Without one of these a node may look healthy and not be. */
const VITAL_PARTS = ['tcp', 'udp', 'owners', 'processes'];

/** The nodes that were not seen, or only in part. */
export function unseenAmong(views: NodeView[]): { node: string; reason: string }[] {
  return views.flatMap(({ name: node, problem, unread, omitted }) => {
    const lacking = unread?.find(({ part }) => VITAL_PARTS.includes(part))?.reason;
    const part = lacking ?? (omitted?.listeners ? 'it has more listeners than a report holds' : undefined);
    const reason = problem ?? (part && `It was seen only in part: ${part}.`);
    return reason ? { node, reason } : [];
  });
}
