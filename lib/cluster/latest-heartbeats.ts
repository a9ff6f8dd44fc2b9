import type { Change } from '@/lib/model/change';

/**
 * A node can have two heartbeats, a Lease and one on its table, and they are listed in any order. This keeps the one
 * that a dead agent left behind from replacing that of its successor.
 */
export function withLatestHeartbeats(apply: (change: Change) => void): (change: Change) => void {
  const latest = new Map<string, number>();
  return (change) => {
    if (change.kind === 'lease') {
      const writtenAt = change.value?.writtenAt;
      if (writtenAt === undefined) latest.delete(change.key);
      else if (writtenAt < (latest.get(change.key) ?? 0)) return;
      else latest.set(change.key, writtenAt);
    }
    apply(change);
  };
}
