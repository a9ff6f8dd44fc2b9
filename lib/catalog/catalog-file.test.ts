import { mkdir, mkdtemp, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Catalog } from './catalog';
import { followCatalog, loadCatalog } from './catalog-file';
import { parseCatalog } from './catalog-file-parser';

const parse = (text) => new Catalog(parseCatalog('fleet.yaml', Buffer.from(text)));

const STATSD = `components:
  - name: statsd
    ports: [8125/udp, 9000, { port: 9001, scope: loopback, optional: true }]
    probes:
      - { port: 9000, path: /ready, reply: up }
    singleton: true
`;

test('adds a component', () => {
  expect(parse(STATSD).identify({ name: 'statsd' })).toEqual({
    name: 'statsd',
    processes: ['statsd'],
    ports: [
      { protocol: 'udp', port: 8125 },
      { protocol: 'tcp', port: 9000 },
      { protocol: 'tcp', port: 9001, scope: 'loopback', optional: true },
    ],
    probes: [{ port: 9000, path: '/ready', reply: { text: ['up'] } }],
    singleton: 'process',
  });
});

test('overrides only the fields given, and drops the probes of ports that are gone', () => {
  const proxy = parse('components:\n- {name: kube-proxy, ports: [10266, 10249], expected: false}').named('kube-proxy');
  expect(proxy).toMatchObject({ processes: ['kube-proxy'], singleton: 'process', expected: undefined });
  expect(proxy.probes.map(({ port }) => port)).toEqual([10249]);
});

test('takes the setting that moves a port', () => {
  expect(parse('components:\n- {name: a, ports: [{port: 1, setting: --listen}]}').named('a').ports[0].setting).toBe(
    '--listen',
  );
});

test('disables a component, and takes a process name from a built-in one', () => {
  const catalog = parse('components:\n- {name: bird, disabled: true}\n- {name: edge, processes: nginx}');
  expect(catalog.named('bird')).toBeUndefined();
  expect(catalog.identify({ name: 'nginx' }).name).toBe('edge');
});

test.each([
  ['CRLF and a byte-order mark', `\ufeff${STATSD.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${STATSD}`, 'utf16le')],
  ['a title and fences', `Our fleet: ports\n\n\`\`\`yaml\n${STATSD}\`\`\`\n`],
  ['indentation by non-breaking spaces', STATSD.replace(/^/gm, '\u00a0\u00a0')],
  ['quoted numbers', STATSD.replace(/9000/g, '"9000"')],
  ['colour codes', STATSD.replace(/\w+(?=:)/g, '\x1b[36m$&\x1b[0m')],
])('reads the same with %s', (_, text) => expect(parse(text).components).toEqual(parse(STATSD).components));

test.each([
  ['components:\n  - name: a\n    prots: [1]', 'fleet.yaml:3:5: unknown key "prots"'],
  ['component:\n  - name: a', 'fleet.yaml:1:1: unknown key "component"'],
  ['components:\n  - name: a\n    ports: [80, 70000]', 'fleet.yaml:3:17: port: expected a port from 1 to 65535'],
  ['components:\n  - name: a\n    ports: [80/icmp]', 'fleet.yaml:3:13: port: expected a port'],
  ['components:\n  - ports: [80]', 'fleet.yaml:2:5: name: expected string'],
  ['components:\n  - name: a\n  - name: a', 'fleet.yaml:3:11: name: a is listed twice'],
  ['components:\n  - name: a\n    replaces: [b]', 'fleet.yaml:3:16: replaces: no component is named b'],
  ['components:\n  - name: a\n    probes: [{port: 1, path: /}]', 'fleet.yaml:3:21: port: 1 is not among the TCP ports'],
  ['components:\n  - name: a\n   ports: [80]', 'fleet.yaml:3:'],
  ['\n', 'fleet.yaml is empty'],
  ['just words', 'fleet.yaml:1:1: expected "components:"'],
])('refuses %j with its place', (text, message) => expect(() => parse(text)).toThrow(message));

test('loads a file, and names one that is missing or too large', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'catalog-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const file = join(folder, 'fleet.yaml');
  await expect(loadCatalog(file)).rejects.toThrow(`Cannot read the catalog ${file}`);
  await writeFile(file, STATSD);
  expect((await loadCatalog(file)).named('statsd').ports).toHaveLength(3);
  await writeFile(file, '#'.repeat(2 ** 20 + 1));
  await expect(loadCatalog(file)).rejects.toThrow('over 1 MiB');
  expect((await loadCatalog(undefined)).named('statsd')).toBeUndefined();
});

test('follows a mounted ConfigMap, and keeps the last good catalog while the file is broken or gone', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'catalog-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  let version = 0;
  async function mount(text) {
    await mkdir(join(folder, `v${++version}`));
    if (text) await writeFile(join(folder, `v${version}`, 'catalog.yaml'), text);
    await symlink(`v${version}`, join(folder, 'next'));
    await rename(join(folder, 'next'), join(folder, '..data'));
  }
  const file = join(folder, 'catalog.yaml');
  await mount('components: []');
  await symlink('..data/catalog.yaml', file);
  const heard = [];
  const follower = { changed: (catalog) => heard.push(catalog), failed: (reason) => heard.push(reason) };
  onTestFinished(followCatalog(file, await loadCatalog(file), follower, 10));
  const after = async (text) => {
    const before = heard.length;
    await mount(text);
    await expect.poll(() => heard.length, { timeout: 10_000 }).toBeGreaterThan(before);
    return heard.at(-1);
  };

  const good = await after(STATSD);
  expect(good.named('statsd')).toBeDefined();
  expect(await after('components:\n  - nome: a')).toContain('catalog.yaml:2:5');
  expect(await after(undefined)).toContain('Cannot read the catalog');
  expect(await after(STATSD)).toBe(good);
});
