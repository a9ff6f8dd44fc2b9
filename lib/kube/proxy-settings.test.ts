import { expect, test } from 'vitest';
import { proxyFor } from './proxy-settings';

const HTTPS_PROXY = 'proxy.test:3128';
const proxied = (server, NO_PROXY) => proxyFor(new URL(server), undefined, { HTTPS_PROXY, NO_PROXY }) !== undefined;

test.each([
  ['https://api.example.com', '', true],
  ['https://api.example.com', '*', false],
  ['https://api.example.com', 'other.test, EXAMPLE.com', false],
  ['https://api.example.com', '*.example.com', false],
  ['https://example.com', '.example.com', true],
  ['https://notexample.com', 'example.com', true],
  ['https://api.example.com', 'example.com:443', false],
  ['https://api.example.com:6443', 'example.com:443', true],
  ['https://10.1.2.3:6443', '10.0.0.0/8', false],
  ['https://10.1.2.3:6443', 'fd00::/8,192.168.0.0/16,2.3,', true],
  ['https://10.1.2.3:6443', '10.1.2.3:6443', false],
  ['https://[fd00::1]:6443', 'fd00::/8', false],
  ['https://[fd00::1]:6443', 'fd00:0::1', false],
  ['https://[fd00::1]:6443', '[fd00::1]:443', true],
  ['https://localhost:6443', '', false],
  ['https://127.0.0.1:6443', '', false],
  ['http://api.example.com', '', false],
])('%s with NO_PROXY=%s: proxied is %s', (server, exemptions, expected) => {
  expect(proxied(server, exemptions)).toBe(expected);
});

test('proxy-url wins over the variables, and upper case over lower', () => {
  const server = new URL('https://api.example.com');
  expect(proxyFor(server, 'socks5://jump:1080', { HTTPS_PROXY, NO_PROXY: '*' }).href).toBe('socks5://jump:1080');
  expect(proxyFor(server, undefined, { HTTPS_PROXY, https_proxy: 'other' }).href).toBe('http://proxy.test:3128/');
  expect(proxyFor(server, undefined, { https_proxy: 'other' }).host).toBe('other');
});

test('a proxy that cannot be used is named without its password', () => {
  expect(() => proxyFor(new URL('https://a.test'), 'ftp://me:s3cret@proxy')).toThrow(/^(?!.*s3cret).*proxy-url/);
});
