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

/** Gives each its group. Where the subject is one of `pods`, that is the group of all the pods of its workload. */
export function withGroups(verdicts: Omit<Verdict, 'group'>[], pods: Pod[]): Verdict[] {
  const workloads = new Map(verdicts.length ? pods.map((pod) => [podSubject(pod), workloadKey(pod)]) : []);
  return verdicts.map((verdict) => {
    const subject = verdict.subject.replace(/\S+$/, (name) => workloads.get(name) ?? name);
    return { ...verdict, group: groupId({ ...verdict, subject }) };
  });
}
