import { expect, test } from 'vitest';
import { parseSelectedPort } from './selected-port';

test.each([
  ['tcp/10256', 'tcp/10256'],
  ['10256', 'tcp/10256'],
  ['53/UDP', 'udp/53'],
  ['80-90', undefined],
  ['80,443', undefined],
  ['http', undefined],
  [null, undefined],
])('?port=%s selects %s', (text, key) => expect(parseSelectedPort(text)?.key).toBe(key));
