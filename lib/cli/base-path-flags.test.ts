import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withBasePath, withoutBasePath } from '@/lib/model/base-path';
import { parseBasePath, parseExternalUrl, publicAddress } from './base-path-flags';

test.each([
  ['/portlight', '/portlight'],
  ['tools/ports/', '/tools/ports'],
  ['/', ''],
])('reads the base path %s', (typed, path) => expect(parseBasePath(typed)).toBe(path));

const screens = readdirSync('app').filter((name) => !name.includes('.'));
test.each(['/a b', '/a"b', '/..', '/a?b', 'https://example.com/a', '/api', ...screens])(
  'refuses the base path %s',
  (typed) => expect(() => parseBasePath(typed)).toThrow(/path/),
);

test('takes the base path from either flag, and refuses two that differ', () => {
  const both = { externalUrl: 'https://example.com/ports', basePath: '/ports' };
  expect(publicAddress({ externalUrl: parseExternalUrl('https://Example.com/ports/') })).toEqual(both);
  expect(publicAddress({ ...both, externalUrl: 'https://example.com' })).toEqual(both);
  expect(publicAddress(both)).toEqual(both);
  expect(() => publicAddress({ ...both, basePath: '/other' })).toThrow('--base-path is /other');
});

test('adds the base path once, and takes off only whole parts of a path', () => {
  const links = ['/import', '/port/import', '/ports', 'https://example.com/', '#top'];
  expect(links.map((link) => withBasePath('/port', link))).toEqual([
    '/port/import',
    '/port/import',
    '/port/ports',
    ...links.slice(3),
  ]);
  const requests = ['/port', '/port?at=1', '/port/import', '/portlight'];
  expect(requests.map((path) => withoutBasePath('/port', path))).toEqual(['/', '/?at=1', '/import', undefined]);
});
