import { expect, test } from 'vitest';
import { HOLD_MS, steadyClock } from './steady-clock';

const HOURS_8 = 8 * 3_600_000;

function machine() {
  const state = { elapsed: 0, error: 0, warnings: [] };
  const now = steadyClock((message) => state.warnings.push(message), {
    system: () => 1e12 + state.elapsed + state.error,
    elapsed: () => state.elapsed,
  });
  /** How far the clock is off after some time in which the system's is off by `error`. */
  function after(elapsed, error) {
    state.error = error;
    now();
    state.elapsed += elapsed;
    return now() - 1e12 - state.elapsed;
  }
  return { after, warnings: state.warnings };
}

test.each([HOURS_8, -HOURS_8])('a jump of %i ms for three seconds is ignored, and logged', (error) => {
  const { after, warnings } = machine();
  expect([after(1000, 0), after(3000, error), after(1000, 0)]).toEqual([0, 0, 0]);
  expect(warnings).toEqual([
    expect.stringMatching(/jumped 8 hours (ahead|back)/),
    expect.stringMatching(/right again/),
  ]);
});

test('a new time that lasts is followed', () => {
  const { after, warnings } = machine();
  expect([after(HOLD_MS - 1, HOURS_8), after(1, HOURS_8), after(1000, HOURS_8)]).toEqual([0, HOURS_8, HOURS_8]);
  expect(warnings).toHaveLength(2);
});

test('small corrections and a long sleep are followed at once, without a word', () => {
  const { after, warnings } = machine();
  expect([after(1000, 4000), after(1000, 8000), after(HOURS_8, 8000)]).toEqual([4000, 8000, 8000]);
  expect(warnings).toEqual([]);
});
