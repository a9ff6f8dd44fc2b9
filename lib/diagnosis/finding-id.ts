import { createHash } from 'node:crypto';
import type { Verdict } from '@/lib/model/finding';

/** Silences, history and links refer to this id, so what goes into it can never change. */
export function findingId(cluster: string, { node, kind, subject, cause }: Verdict): string {
  const identity = JSON.stringify([cluster, node, kind, subject, cause ?? null]);
  return createHash('sha256').update(identity).digest('hex').slice(0, 16);
}
