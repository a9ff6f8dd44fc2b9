import { existsSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacks } from '@/e2e/lab/needs';
import { startServer } from '@/e2e/lab/serve';
import { waitFor } from '@/e2e/lab/wait';
import { MAX_WAITING } from '@/lib/workers/pool';

const SSHD = 'tcp 0 0 0.0.0.0:22 0.0.0.0:* LISTEN 7/sshd\n';
const MULTIPART = { 'content-type': 'multipart/form-data; boundary=BOUNDARY' };
const PART_HEAD = '--BOUNDARY\r\nContent-Disposition: form-data; name="files"; filename="edge.txt"\r\n\r\n';

function cpuTicks(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15);
  return Number(user) + Number(system);
}

describe.skipIf(lacks('linux'))('a server whose workers have 96 MiB', () => {
  let server;
  const post = (path, body, options) => fetch(`${server.url}/api/v1${path}`, { method: 'POST', body, ...options });
  const refusal = async (response) => `${response.status} ${(await response.json()).error.message}`;
  const stored = async () => (await server.api('/imports')).imports.length;

  function upload(content, options) {
    const body = new FormData();
    body.append('files', new File([content], 'edge.txt'));
    return post('/imports', body, options);
  }

  /** An upload of unknown length, which goes on until it is told to end. */
  function slowUpload() {
    const { readable, writable } = new TransformStream();
    const writer = writable.getWriter();
    const write = (text) => writer.write(Buffer.from(text)).catch(() => {});
    write(PART_HEAD + SSHD);
    const response = post('/imports', readable, { headers: MULTIPART, duplex: 'half' });
    return { response, write, end: () => write('\r\n--BOUNDARY--\r\n').then(() => writer.close().catch(() => {})) };
  }

  function workerPids() {
    const { pid } = server.program.child;
    return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  }

  beforeAll(async () => {
    server = await startServer({ flags: ['--no-demo', '--worker-memory', '96'] });
  });
  afterAll(() => server?.stop());

  test("a client's leaving ends the process that parses its import, and the import behind it is read", async () => {
    await upload(SSHD);
    const [pid] = workerPids();
    const idle = cpuTicks(pid);
    const leaving = new AbortController();
    // Some ten seconds of parsing.
    const abandoned = upload(SSHD + '1\n'.repeat(3_900_000), { signal: leaving.signal }).catch(() => 'left');
    await waitFor('the parsing to begin', () => cpuTicks(pid) > idle + 70);
    const behind = upload(SSHD);
    leaving.abort();
    expect([await abandoned, (await behind).status]).toEqual(['left', 201]);
    await waitFor('the worker to end', () => !existsSync(`/proc/${pid}`));
    expect(await stored()).toBe(2);
  });

  test('an import that needs more memory is refused with the limit, and the next is read', async () => {
    const pod = (index) => `{"kind":"Pod","metadata":{"name":"p${index}","labels":{"a${index}":[[],[],[],[]]}}}`;
    const dump = `{"kind":"List","items":[${Array.from({ length: 300_000 }, (_, index) => pod(index))}]}`;
    expect(await refusal(await upload(dump))).toMatch(/^413 .*out of memory.*96 MiB.*--worker-memory/);
    expect((await upload(SSHD)).status).toBe(201);
  });

  test('past a full queue an import is refused at once, a check is not, and those that waited are read', async () => {
    const uploads = Array.from({ length: MAX_WAITING + 2 }, () => slowUpload());
    const first = await Promise.race(uploads.map(({ response }) => response));
    expect(await refusal(first)).toBe('503 The server is busy: 16 imports are waiting. Try again shortly.');
    const json = { headers: { 'content-type': 'application/json' } };
    expect((await post('/clusters/local/check', '{"manifests":[]}', json)).status).toBe(200);
    for (const { end } of uploads) end();
    const statuses = await Promise.all(uploads.map(async ({ response }) => (await response).status));
    expect(statuses.sort()).toEqual([...Array(MAX_WAITING + 1).fill(201), 503]);
  });

  test('an export that takes several jobs has every row once, as CSV and as JSON', async () => {
    const nodes = Array.from({ length: 120 }, (_, index) => `n${String(index).padStart(3, '0')}`);
    const { cluster } = await (await upload(nodes.map((node) => `${node}: ${SSHD}`).join(''))).json();
    const { ports } = await server.api(`/clusters/${cluster}/ports`);
    expect(ports.map(({ node, port }) => `${node} ${port}`)).toEqual(nodes.map((node) => `${node} 22`));
    const csv = await (await fetch(`${server.url}/api/v1/clusters/${cluster}/ports?format=csv`)).text();
    expect(csv.split('\n').map((line) => line.split(',')[0])).toEqual([
      'node',
      ...nodes.map((node) => `"${node}"`),
      '',
    ]);
    expect((await server.api(`/clusters/${cluster}/ports?port=1`)).ports).toEqual([]);
  });

  test('an import of unknown length is refused once it passes 64 MiB', async () => {
    const { response, write, end } = slowUpload();
    write('x'.repeat(65 * 2 ** 20));
    end();
    expect(await refusal(await response)).toMatch(/^413 .*limit of 64 MiB/);
  });

  test.each([
    ['/clusters/local/check', 'application/json', '{', /^400 Malformed JSON/],
    ['/clusters/local/check', 'application/json', '{"manifests":[{}]}', /^400 manifests\.0\.kind is missing/],
    ['/clusters/local/check', 'text/plain', '{}', /^400 Set Content-Type/],
    ['/imports', MULTIPART['content-type'], PART_HEAD, /^400 Malformed FormData/],
    ['/imports', 'text/plain', SSHD, /^400 Set Content-Type/],
  ])('a bad body for %s as %s is refused by cause: %j', async (path, type, body, cause) => {
    expect(await refusal(await post(path, body, { headers: { 'content-type': type } }))).toMatch(cause);
  });
});
