import { expect, test } from 'vitest';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';
import { sizeRefusal } from './input-size';

test('input of exactly the limit is sent', () => {
  expect(sizeRefusal([{ name: 'a.txt', size: MAX_INPUT_BYTES }])).toBeUndefined();
});

test('a file one byte over the limit is named, with a size that reads as larger', () => {
  expect(sizeRefusal([{ name: 'syslog', size: MAX_INPUT_BYTES + 1 }])).toBe(
    'syslog is 64.1 MiB, and the limit is 64 MiB.',
  );
});

test('the limit holds for all files together', () => {
  const half = { name: 'a.txt', size: 40 * 1024 * 1024 };
  expect(sizeRefusal([half, half])).toBe('Together the files are 80 MiB, and the limit is 64 MiB.');
});
