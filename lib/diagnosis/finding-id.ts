import { createHash } from 'node:crypto';
import type { Verdict } from '@/lib/model/finding';
import { groupId } from '@/lib/model/group-id';
import type { Pod } from '@/lib/model/objects';
import { podSubject, workloadKey } from '@/lib/model/workload';

/** Silences, history and links refer to this id, so what goes into it can never change. */
export function findingId(cluster: string, { node, kind, subject, cause }: Verdict): string {
  const identity = JSON.stringify([cluster, node, kind, subject, cause ?? null]);
  return createHash('sha256').update(identity).digest('hex').slice(0, 16);
}

/** Adds the group. If the subject is one of `pods`, the group is that of all the pods of its workload. */
export function grouped(verdict: Omit<Verdict, 'group'>, pods: Pod[]): Verdict {
  const pod = pods.find((each) => verdict.subject.replace(/^pod /, '') === podSubject(each));
  const subject = pod ? verdict.subject.replace(podSubject(pod), () => workloadKey(pod)) : verdict.subject;
  return { ...verdict, group: groupId({ ...verdict, subject }) };
}
