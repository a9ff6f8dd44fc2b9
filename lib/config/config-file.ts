import { statSync, unwatchFile, watchFile } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { InputError, messageOf } from '@/lib/model/input-error';

const MAX_BYTES = 1024 * 1024;
const POLL_MS = 2000;

/** `what` names the kind of file in an error: "catalog". */
export async function readConfigFile(path: string, what: string): Promise<Uint8Array> {
  const unreadable = (error: unknown) => {
    throw new InputError(`Cannot read the ${what} ${path}: ${messageOf(error)}`);
  };
  if ((await stat(path).catch(unreadable)).size > MAX_BYTES)
    throw new InputError(`${path} is over 1 MiB, the limit for a ${what}.`);
  return readFile(path).catch(unreadable);
}

export type Follower<T> = {
  /** The file has a new content, or is sound again. */
  changed(value: T): void;
  /** The last good content stays in use. */
  failed(reason: string): void;
};

type Followed<T> = { current: T; load(path: string): Promise<T>; isSame(a: T, b: T): boolean; pollMs?: number };

/**
 * Reads a file again whenever it changes. It polls, because kubelet updates a mounted ConfigMap by swapping a
 * symbolic link above the file, which a watch on the file never sees. Gives a function that stops it.
 */
export function followFile<T>(
  path: string | undefined,
  { current, load, isSame, pollMs = POLL_MS }: Followed<T>,
  follower: Follower<T>,
) {
  // A pipe, as from `<(command)`, can be read only once.
  if (path === undefined || statSync(path, { throwIfNoEntry: false })?.isFIFO()) return () => {};
  let broken = false;
  const reload = async () => {
    try {
      const next = await load(path);
      const isNew = !isSame(next, current);
      if (isNew) current = next;
      if (isNew || broken) follower.changed(current);
      broken = false;
    } catch (error) {
      broken = true;
      follower.failed(messageOf(error));
    }
  };
  // The first reading covers a change since the caller's own.
  let reading = reload();
  const onChange = () => void (reading = reading.then(reload));
  watchFile(path, { interval: pollMs, persistent: false }, onChange);
  return () => unwatchFile(path, onChange);
}
