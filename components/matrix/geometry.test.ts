import { expect, test } from 'vitest';
import { columnWidths } from './geometry';

test('ports that fit need no sideways scroll', () => {
  for (let columns = 1; columns <= 14; columns++) {
    const { names, cell } = columnWidths(1390, columns);
    expect(names + cell * columns).toBeLessThanOrEqual(1390);
  }
});

test('a phone shows at least three ports beside the names', () => {
  const { names, cell } = columnWidths(356, 40);
  expect(names + 3 * cell).toBeLessThanOrEqual(356);
});
