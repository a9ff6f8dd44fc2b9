import { LRUCache } from 'lru-cache';
import type { Snapshot } from './snapshot';

/** Lets the viewers of one state share their answers, so that the work stays the same however many there are. */
export function perState<Answer extends object>() {
  const answered = new WeakMap<Snapshot['rows'], LRUCache<string, Answer>>();
  return async ({ rows }: Snapshot, question: object, answer: () => Promise<Answer>): Promise<Answer> => {
    const answers = answered.get(rows) ?? new LRUCache({ max: 16 });
    answered.set(rows, answers);
    const key = JSON.stringify(question);
    if (!answers.has(key)) answers.set(key, await answer());
    return answers.get(key)!;
  };
}
