import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { expect, onTestFinished, test } from 'vitest';
import { BASE, healthy, PROXY, ssTable } from '@/lib/capture/captures.fixture';
import { diagnoseBundle, diagnoseInputs, streamed, tar, tarGz, tarXz, zip } from './bundle.fixture';

const SPLIT = ssTable(...BASE, PROXY[0], 'tcp [::]:10256 kube-proxy/700');
const FILES = {
  'all/worker-1/ss.txt': healthy(),
  'all/worker-2/ss.txt': SPLIT,
  'all/worker-2/empty.txt': '',
  'all/worker-2/core': Buffer.alloc(100_000),
  'all/README': 'Collected for the ticket.',
};
const RESULT = { names: ['worker-1', 'worker-2'], faults: ['duplicate-owner worker-2'] };
const diagnoseFile = (name, content) => diagnoseInputs([streamed(name, content)]);

test.each(Object.entries({ tar, tarGz, tarXz, zip }))('%s is told by its content', async (_name, make) => {
  expect(await diagnoseFile('download', make(FILES))).toMatchObject({
    ...RESULT,
    skipped: { empty: 1, 'of no interest': 2 },
  });
});

test('a folder is read without following its links', async () => {
  const root = mkdtempSync(join(tmpdir(), 'bundle-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, 'in/worker-1'), { recursive: true });
  writeFileSync(join(root, 'in/worker-1/ss.txt'), healthy());
  writeFileSync(join(root, 'in/worker-2.zip'), await zip({ 'ss.txt': SPLIT }));
  writeFileSync(join(root, 'outside.txt'), SPLIT);
  symlinkSync('../outside.txt', join(root, 'in/worker-3.txt'));
  symlinkSync('..', join(root, 'in/up'));
  expect(await diagnoseInputs([{ name: 'in', onDisk: join(root, 'in') }])).toMatchObject({
    ...RESULT,
    skipped: { links: 2 },
  });
});

test("an entry's name is only a label", async () => {
  const { report, skipped } = await diagnoseBundle({ '../../worker-1/ss.txt': healthy(), ps: { link: '/etc/passwd' } });
  expect([report.read[0].file, skipped]).toEqual(['bundle.tar/worker-1/ss.txt', { links: 1 }]);
});

test.each(Object.entries({ 'tar.xz': tarXz, zip, tgz: tarGz }))(
  'a %s for each node, inside another',
  async (type, make) => {
    const files = {
      [`worker-1.${type}`]: await make({ 'ss.txt': healthy() }),
      [`worker-2.${type}`]: await make({ 'ss.txt': SPLIT }),
    };
    expect(await diagnoseFile('all', make(files))).toMatchObject(RESULT);
  },
);

test('a compressed file is read alone and in an archive', async () => {
  expect((await diagnoseFile('worker-2-ss.txt.gz', gzipSync(SPLIT))).faults).toEqual(RESULT.faults);
  expect((await diagnoseBundle({ 'worker-2/ss.txt.gz': gzipSync(SPLIT) })).faults).toEqual(RESULT.faults);
});

test.each(Object.entries({ tar, tarGz, tarXz, zip }))(
  'a %s that is cut short is refused, or skipped inside another',
  async (_name, make) => {
    const whole = await make(FILES);
    const cut = whole.subarray(0, Math.floor(whole.length * 0.6));
    await expect(diagnoseFile('cut', cut)).rejects.toThrow(/^Cannot read cut: it is damaged or cut short/);
    const { names, report } = await diagnoseBundle({ 'cut.zip': cut, 'worker-3/ss.txt': healthy() });
    expect(names).toContain('worker-3');
    expect(report.notUnderstood).toContainEqual(expect.objectContaining({ file: 'bundle.tar/cut.zip', suspect: true }));
  },
);

test('a bundle with nothing to read says what it has', async () => {
  await expect(diagnoseBundle({ a: '', b: 'prose' })).rejects.toThrow(
    "Nothing in bundle.tar is about a node's ports. Skipped 2 files: 1 of no interest, 1 empty.",
  );
});

test('nesting past the limit is refused', async () => {
  let files: object = FILES;
  for (const name of ['c.tar', 'b.tar']) files = { [name]: await tar(files) };
  expect(await diagnoseBundle(files)).toMatchObject(RESULT);
  await expect(diagnoseBundle({ 'a.tar': await tar(files) })).rejects.toThrow('limit of 3 archives within each other');
});

test('the stated size is refused before any content is read', async () => {
  const archive = pack();
  archive.entry({ name: 'huge.log', size: 9 * 2 ** 30 }).on('error', () => {});
  const { value: header } = await archive[Symbol.asyncIterator]().next();
  for (const bytes of [header, gzipSync(header)])
    await expect(diagnoseFile('big', bytes)).rejects.toThrow('big takes the input over the limit of 8 GiB unpacked.');
});
