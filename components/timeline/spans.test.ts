import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contains, countOverlaps, knownParts, packRows, touches } from './spans';

const span = fc
  .tuple(fc.nat(40), fc.option(fc.integer({ min: 1, max: 20 }), { nil: Infinity }))
  .map(([from, length]) => ({ from, to: from + length }));
const spans = fc.array(span, { maxLength: 8 });
const moments = Array.from({ length: 62 }, (_, time) => time);
const covering = (all, time) => all.filter((each) => contains(each, time));
const check = (property) => fc.assert(property, { seed: 4, numRuns: 200 });

test('a moment is drawn once if it is in the span and the range and in no gap, and otherwise never', () => {
  check(
    fc.property(span, span, spans, (held, range, gaps) => {
      const parts = knownParts(held, range, gaps);
      const known = (time) => contains(held, time) && contains(range, time) && !covering(gaps, time).length;
      expect(moments.map((time) => covering(parts, time).length)).toEqual(moments.map((time) => Number(known(time))));
    }),
  );
});

test('the count at each moment is the number of spans that last then', () => {
  check(
    fc.property(spans, (all) => {
      const steps = countOverlaps(all);
      expect(moments.map((time) => covering(steps, time)[0]?.count ?? 0)).toEqual(
        moments.map((time) => covering(all, time).length),
      );
    }),
  );
});

test('spans are packed into as many rows as ever overlap, and none is lost', () => {
  check(
    fc.property(spans, (all) => {
      const rows = packRows(all);
      expect(rows.flat()).toHaveLength(all.length);
      expect(rows).toHaveLength(Math.max(...moments.map((time) => covering(all, time).length)));
      expect(rows.every((row) => moments.every((time) => covering(row, time).length <= 1))).toBe(true);
    }),
  );
});

test('an instant at the edge of the range is in it, but not a span that ended there', () => {
  const range = { from: 10, to: 20 };
  expect(touches({ from: 10, to: 10 }, range)).toBe(true);
  expect(touches({ from: 20, to: Infinity }, range)).toBe(true);
  expect(touches({ from: 5, to: 10 }, range)).toBe(false);
});
