import { expect, test } from 'vitest';
import { returnPath } from './sign-in';

test('sign-in returns to the link that was asked for', () => {
  const link = '/clusters/prod/nodes/a?port=tcp%2F10256&at=2026-03-02T09:00:00Z';
  expect(returnPath(link)).toBe(link);
});

test.each([
  'https://other.example/',
  '//other.example',
  '/\\other.example',
  '/.//other.example',
  'javascript:void 0',
  '/auth/sign-in',
  undefined,
])('and never to %s', (next) => expect(returnPath(next)).toBe('/'));
