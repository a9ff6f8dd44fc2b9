import { expect, test } from 'vitest';
import { diagnoseInputs, tarGz, zip } from '@/lib/bundle/bundle.fixture';
import { healthy } from '@/lib/capture/captures.fixture';
import { uploadedFiles } from './uploaded-files';

async function upload(files, cutAt = 1) {
  const form = new FormData();
  for (const [name, content] of Object.entries<never>(files)) form.append('files', new Blob([await content]), name);
  const request = new Response(form);
  const whole = Buffer.from(await request.arrayBuffer());
  const body = whole.subarray(0, whole.length * cutAt);
  let at = 0;
  const next = async () => (at < body.length ? body.subarray(at, (at += 1000)) : undefined);
  return diagnoseInputs(uploadedFiles(request.headers.get('content-type'), next));
}

test('an upload mixes text, archives and the files of a folder', async () => {
  const { names, skipped } = await upload({
    'né-1.txt': healthy(),
    'n2.tgz': tarGz({ 'ss.txt': healthy() }),
    'n3.zip': zip({ 'ss.txt': healthy() }),
    'n4/photo.png': Buffer.alloc(300_000),
    ...Object.fromEntries(Array.from({ length: 300 }, (_, nth) => [`n4/empty-${nth}`, ''])),
    'n4/ss.txt': healthy(),
  });
  expect([names.sort(), skipped]).toEqual([['n2', 'n3', 'n4', 'né-1'], { 'of no interest': 1, empty: 300 }]);
});

test.each(['n1.txt', 'n1/ss.txt', 'n1/photo.png'])('an upload that stops within %s is refused', async (name) => {
  await expect(upload({ 'n0.txt': healthy(), [name]: healthy().repeat(100) }, 0.5)).rejects.toThrow(
    'Malformed FormData',
  );
});
