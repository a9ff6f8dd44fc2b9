import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { findContexts, loadAccess } from './config';

const folder = mkdtempSync(join(tmpdir(), 'portlight-kubeconfig-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
const kubeconfig = (context, server = 'https://a.test:6443/') => `current-context: ${context}
clusters: [{name: c, cluster: {server: "${server}", certificate-authority: ca.crt}}]
users: [{name: u, user: {tokenFile: token}}]
contexts: [{name: ${context}, context: {cluster: c, user: u}}]
`;

test('paths are relative to the file, tokenFile among them', () => {
  const { server, user, cluster } = loadAccess({ kubeconfig: file('a', kubeconfig('one')) });
  expect([server, user.tokenFile]).toEqual(['https://a.test:6443', join(folder, 'token')]);
  expect(cluster['certificate-authority']).toBe(join(folder, 'ca.crt'));
});

test('KUBECONFIG merges as in kubectl: absent files are skipped, and the first name wins', () => {
  const paths = [join(folder, 'absent'), file('a', kubeconfig('one')), file('b', kubeconfig('two', 'https://b.test'))];
  vi.stubEnv('KUBECONFIG', paths.join(delimiter));
  expect(findContexts()).toEqual({ contexts: ['one', 'two'], current: 'one', inCluster: false });
  expect(loadAccess({ context: 'two' }).server).toBe('https://a.test:6443');
});

test('an incomplete entry matters only to the context that uses it', () => {
  const text = kubeconfig('one')
    .replace('clusters: [', 'clusters: [{name: stale, cluster: {server: ""}}, ')
    .replace('contexts: [', 'contexts: [{name: old, context: {cluster: stale}}, {name: blank, context: {}}, ');
  const path = file('stale', text);
  expect(loadAccess({ kubeconfig: path }).server).toBe('https://a.test:6443');
  expect(() => loadAccess({ kubeconfig: path, context: 'old' })).toThrow('cluster "stale" has no server');
});

test('a file saved by PowerShell reads the same', () => {
  const path = file('utf16', Buffer.from(`\uFEFF${kubeconfig('one').replaceAll('\n', '\r\n')}`, 'utf16le'));
  expect(findContexts(path).contexts).toEqual(['one']);
});

test('an address replaces that of the kubeconfig, with or without its scheme', () => {
  const path = file('a', kubeconfig('one'));
  expect(loadAccess({ kubeconfig: path, apiServer: '[fd00::1]:6443' }).server).toBe('https://[fd00::1]:6443');
  expect(() => loadAccess({ kubeconfig: path, apiServer: 'tcp://x' })).toThrow(/not an API server's address/);
});

test('no kubeconfig never means localhost:8080', () => {
  vi.stubEnv('KUBECONFIG', '');
  vi.stubEnv('HOME', folder);
  expect(findContexts()?.inCluster ?? true).toBe(true);
  vi.stubEnv('KUBECONFIG', join(folder, 'absent'));
  expect(() => findContexts()).toThrow(/KUBECONFIG names no file that exists/);
});

test('bad input names its cause, and quotes no credential', () => {
  expect(() => findContexts(join(folder, 'absent'))).toThrow(/Cannot read the kubeconfig .*ENOENT/);
  expect(() => findContexts(file('empty', ''))).toThrow(/has no contexts/);
  expect(() => findContexts(file('bad', 'token: s3cret\n  a: [\n'))).toThrow(/^(?!.*s3cret).*at line 2$/s);
  expect(() => loadAccess({ kubeconfig: file('a', kubeconfig('one')), context: 'two' })).toThrow(
    'The kubeconfig has no context "two". It has: one.',
  );
});
