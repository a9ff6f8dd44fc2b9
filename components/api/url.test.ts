import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withParams } from './url';

test('keeps what the path has, replaces what is given, and drops what is empty', () => {
  expect(withParams('/clusters/a?node=web&at=old&owner=x#top', { at: '2026-03-02T09:30:00Z', owner: '' })).toBe(
    '/clusters/a?node=web&at=2026-03-02T09:30:00Z#top',
  );
  expect(withParams('/clusters/a', { at: null, port: undefined })).toBe('/clusters/a');
});

test('leaves an escaped path as it is', () => {
  expect(withParams('/clusters/a%2Fb%3Ac', { port: 'tcp/80' })).toBe('/clusters/a%2Fb%3Ac?port=tcp/80');
});

test('any text comes back as it went in', () => {
  const text = fc.oneof(fc.string({ unit: 'grapheme', minLength: 1 }), fc.constantFrom('%2F', 'a&b=c#d', '+01:00'));
  fc.assert(
    fc.property(text, (value) => {
      const url = new URL(withParams('/x', { value }), 'http://localhost');
      expect([...url.searchParams]).toEqual([['value', value]]);
    }),
    { seed: 1 },
  );
});
