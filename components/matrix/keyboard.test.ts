import { expect, test } from 'vitest';
import { moveFocus } from './keyboard';

const last = { row: 30, column: 8 };
const from = { row: 5, column: 3 };

test.each([
  [{ key: 'ArrowUp' }, 4, 3],
  [{ key: 'ArrowDown' }, 6, 3],
  [{ key: 'ArrowLeft' }, 5, 2],
  [{ key: 'ArrowRight' }, 5, 4],
  [{ key: 'PageDown' }, 15, 3],
  [{ key: 'PageUp' }, 0, 3],
  [{ key: 'Home' }, 5, 0],
  [{ key: 'End' }, 5, 8],
  [{ key: 'Home', ctrlKey: true }, 0, 0],
  [{ key: 'End', ctrlKey: true }, 30, 8],
])('%o moves to row %i, column %i', (key, row, column) => {
  expect(moveFocus(from, key, last)).toEqual({ row, column });
});

test('the focus stops at the edges', () => {
  expect(moveFocus(last, { key: 'ArrowRight' }, last)).toEqual(last);
  expect(moveFocus(last, { key: 'PageDown' }, last)).toEqual(last);
});

test.each([{ key: 'Tab' }, { key: '/' }, { key: 'ArrowLeft', altKey: true }, { key: 'ArrowLeft', metaKey: true }])(
  '%o is left to the browser',
  (key) => expect(moveFocus(from, key, last)).toBeUndefined(),
);
