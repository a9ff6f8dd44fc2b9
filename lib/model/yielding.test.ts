import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { takingTurns, TIME_SLICE_MS } from './yielding';

test('many runs share one slice a turn, and a long one holds up no other', async () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  let log = '';
  function* slices(name, count) {
    for (let slice = 0; slice < count; slice++) {
      now += TIME_SLICE_MS + 1;
      yield (log += name);
    }
  }
  const run = takingTurns();
  let done = false;
  void Promise.all([run(slices('a', 4)), run(slices('b', 1)), run(slices('c', 2))]).then(() => (done = true));
  while (!done) await setImmediate().then(() => (log += ' '));
  expect(log.trim().split(/ +/)).toEqual([...'abcacaa']);
});
