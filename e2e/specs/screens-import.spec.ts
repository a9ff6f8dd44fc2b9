import { mkdir, rm, truncate, utimes, writeFile } from 'node:fs/promises';
import { tarGz } from '@/lib/bundle/bundle.fixture';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';
import { expect, test } from '@/e2e/lab/fixtures';

const SPLIT_PROXY = `Netid State  Recv-Q Send-Q Local Address:Port Peer Address:Port Process
tcp   LISTEN 0      4096       127.0.0.1:10249     0.0.0.0:*     users:(("kube-proxy",pid=1401,fd=9))
tcp   LISTEN 0      4096               *:10256           *:*     users:(("kube-proxy",pid=2802,fd=11))
tcp   LISTEN 0      4096               *:10250           *:*     users:(("kubelet",pid=700,fd=20))
`;
const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
const refusal = (page) => page.getByRole('form', { name: 'Import' }).getByRole('alert');

test.beforeEach(({ page, demo }) => page.goto(`${demo.url}/import`));

test('a paste is diagnosed, reported on, listed and deleted', async ({ page, demo }) => {
  await page.getByLabel('Pasted output').fill(`${SPLIT_PROXY}tcp   LISTEN 0      4096  *:99999 *:*\n`);
  await page.getByLabel('Node name').fill('edge-7');
  await page.getByLabel('Title').fill('<b>Night</b> & day');
  await page.getByRole('button', { name: 'Diagnose' }).click();

  await expect(page).toHaveURL(/\/clusters\/import-/);
  await expect(page.getByRole('region', { name: 'Findings' })).toContainText('kube-proxy runs twice');
  await expect(page.getByRole('list', { name: 'Read' })).toContainText('edge-7');
  await expect(page.getByRole('list', { name: 'Not understood' })).toContainText('line 5');
  await expect(page.getByText('Part of pasted.txt is cut short or could not be read.')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Still unknown' })).toContainText('ps -ef');
  const importUrl = page.url();

  await page.goto(`${demo.url}/import`);
  await expect(page.getByRole('listitem').filter({ hasText: '<b>Night</b> & day' })).toContainText('expires in');
  await page.getByRole('button', { name: 'Delete <b>Night</b> & day' }).click();
  await page.getByRole('button', { name: 'Delete import' }).click();
  await expect(page.getByText('<b>Night</b> & day')).toHaveCount(0);
  await page.goto(importUrl);
  await expect(page.getByText('There is no such import')).toBeVisible();
});

test('an import whose reply was lost is stored once', async ({ page, request, demo }) => {
  await page.getByLabel('Pasted output').fill(SPLIT_PROXY);
  await page.getByLabel('Title').fill('Sent twice');
  const isUpload = ({ pathname }) => pathname.endsWith('/imports');
  await page.route(isUpload, async (route) => {
    if (route.request().method() !== 'POST') return route.fallback();
    await route.fetch();
    await route.abort();
  });
  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(refusal(page)).toContainText('may or may not have gone through');

  await page.unroute(isUpload);
  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(page).toHaveURL(/\/clusters\/import-/);
  const { imports } = await (await request.get(`${demo.url}/api/v1/imports`)).json();
  expect(imports.filter(({ title }) => title === 'Sent twice')).toHaveLength(1);
});

test('an error without a port is reported with why, and is diagnosed once the port is named', async ({
  page,
  demo,
}) => {
  const text =
    '$ ./meter\nOSError: [Errno 98] Address already in use\ntcp 0 0 0.0.0.0:7070 0.0.0.0:* LISTEN 900/caddy\n';
  await page.getByLabel('Pasted output').fill(text);
  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(page.getByRole('list', { name: 'Bind errors set aside' })).toContainText('it gives no port');
  await expect(page.getByText('The input has 1 bind error that no finding explains.')).toBeVisible();

  await page.goto(`${demo.url}/import`);
  await page.getByLabel('Pasted output').fill(text);
  await page.getByLabel('Port (optional)').fill('7070');
  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(page.getByRole('region', { name: 'Findings' })).toContainText(
    'meter wants port 7070, which caddy holds',
  );
  await expect(page.getByRole('list', { name: 'Ports that you named' })).toContainText('held by caddy (pid 900)');
  await page.goto(`${demo.url}/import`);
  await page.getByLabel('Pasted output').fill('OSError: [Errno 98] Address already in use');
  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(page.getByRole('list', { name: 'Bind errors set aside' })).toContainText('it gives no port');
});

test('picked and dropped files name their nodes, and a removed one is not sent', async ({ page }) => {
  await page.getByLabel('Add files').setInputFiles([file('picked.txt', SPLIT_PROXY), file('spare.txt', SPLIT_PROXY)]);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'dropped.txt'));
    return transfer;
  }, SPLIT_PROXY);
  await page.getByLabel('Pasted output').dispatchEvent('drop', { dataTransfer });
  await page.getByRole('button', { name: 'Remove spare.txt' }).click();
  await page.getByRole('button', { name: 'Diagnose' }).click();

  await expect(page.getByRole('list', { name: 'Read' }).getByRole('listitem')).toHaveText([
    /for node picked$/,
    /for node dropped$/,
  ]);
});

test('input with nothing to read is refused by name, and stays in the form', async ({ page }) => {
  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(refusal(page)).toContainText('Paste some output');

  await page.getByLabel('Add files').setInputFiles(file('shopping.txt', 'eggs\nflour\n'));
  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(refusal(page)).toContainText('shopping.txt');

  await page.getByLabel('Pasted output').fill('the node looks odd');
  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(refusal(page)).toContainText('pasted.txt');
  await expect(page.getByRole('list', { name: 'Files' })).toContainText('shopping.txt');
  await expect(page.getByLabel('Pasted output')).toHaveValue('the node looks odd');
});

test('a file over the limit is refused without being uploaded', async ({ page }, testInfo) => {
  const writes = [];
  page.on('request', (request) => request.method() === 'POST' && writes.push(request.url()));
  const path = testInfo.outputPath('syslog');
  await writeFile(path, '');
  await truncate(path, MAX_INPUT_BYTES + 1);
  await page.getByLabel('Add files').setInputFiles(path);
  await page.getByRole('button', { name: 'Diagnose' }).click();

  await expect(refusal(page)).toContainText('syslog is 64.1 MiB, and the limit is 64 MiB.');
  expect(writes).toEqual([]);
  await rm(path);
});

test('a chosen folder, a dropped folder and an archive are imported together', async ({ page }, testInfo) => {
  const [chosen, dropped] = ['edge-1', 'edge-2'].map((name) => testInfo.outputPath(name));
  for (const folder of [chosen, dropped]) {
    await mkdir(`${folder}/net`, { recursive: true });
    await writeFile(`${folder}/net/ss.txt`, SPLIT_PROXY);
    await writeFile(`${folder}/empty.txt`, '');
  }
  await page.getByLabel('Add a folder').setInputFiles(chosen);
  await page.getByLabel('Add files').setInputFiles(file('edge-3.tar.gz', await tarGz({ 'ss.txt': SPLIT_PROXY })));
  // Only the browser itself can put a folder into a drag.
  const browser = await page.context().newCDPSession(page);
  const { x, y } = await page.getByText('or drop them here').boundingBox();
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', {
      type,
      x,
      y,
      data: { items: [], files: [dropped], dragOperationsMask: 1 },
    });
  await expect(page.getByRole('list', { name: 'Files' })).toContainText(/edge-1.*2 files.*edge-3.*edge-2.*2 files/);
  await page.getByRole('button', { name: 'Diagnose' }).click();

  const read = page.getByRole('list', { name: 'Read' });
  await expect(read).toContainText('Skipped 2 files: 2 empty.');
  for (const node of ['edge-1', 'edge-2', 'edge-3']) await expect(read).toContainText(`for node ${node}`);
});

const HEALTHY = SPLIT_PROXY.replace('pid=2802', 'pid=1401');

test('each file shows its node, which can be changed, and a listing that is replaced is named', async ({ page }) => {
  const nodeOf = (name) => page.getByLabel(`Node of ${name}`, { exact: true });
  await page.getByLabel('Pasted output').fill(SPLIT_PROXY);
  await page.getByLabel('Node name').fill('worker-9');
  await page.getByLabel('Add files').setInputFiles([file('healthy-1.txt', HEALTHY), file('ss.txt', HEALTHY)]);
  await page.getByLabel('Add files').setInputFiles(file('ss.txt', HEALTHY));
  await expect(page.getByText('The paste goes to worker-9.')).toBeVisible();
  await expect(nodeOf('healthy-1.txt')).toHaveValue('healthy-1');
  await expect(nodeOf('ss-2.txt')).toHaveValue('ss-2');
  await expect(nodeOf('ss.txt')).toHaveValue('worker-9');
  await expect(refusal(page)).toContainText('The listings of worker-9 in pasted.txt, ss.txt differ');
  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(page).toHaveURL(/\/clusters\/import-/);
  await expect(page.getByRole('alert').filter({ hasText: 'listed more than once' })).toContainText('pasted.txt');

  await page.goBack();
  await expect(page.getByLabel('Pasted output')).toHaveValue(SPLIT_PROXY);
  await nodeOf('ss.txt').fill('disk 90%');
  await expect(refusal(page)).toHaveCount(0);
  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(page.getByRole('region', { name: 'Findings' })).toContainText('kube-proxy runs twice');
  await expect(page.getByRole('list', { name: 'Read' })).toContainText(/worker-9.*healthy-1.*disk 90%.*ss-2/);
  const imported = page.url();

  await page.getByRole('link', { name: 'Import', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'Recent imports' })).toBeVisible();
  await expect(page.getByLabel('Pasted output')).toHaveValue('');
  await page.goto(`${imported}/nodes/disk%2090%25`);
  await expect(page.getByRole('heading', { level: 1 })).toContainText('disk 90%');
  await expect(page).toHaveTitle(/^disk 90% /);
});

test('a paste outlasts Back, a reload and a file that is dropped beside the card', async ({ page }, testInfo) => {
  await page.getByLabel('Pasted output').fill(SPLIT_PROXY);
  await page.getByRole('link', { name: 'Incidents' }).click();
  await expect(page).toHaveURL(/incidents/);
  await page.goBack();
  await expect(page.getByLabel('Pasted output')).toHaveValue(SPLIT_PROXY);
  await page.reload();
  await expect(page.getByLabel('Pasted output')).toHaveValue(SPLIT_PROXY);

  const path = testInfo.outputPath('edge-5.txt');
  await writeFile(path, HEALTHY);
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', { type, x: 4, y: 300, data });
  await expect(page.getByLabel('Node of edge-5.txt')).toHaveValue('edge-5');
  await expect(page.getByLabel('Pasted output')).toHaveValue(SPLIT_PROXY);

  await writeFile(path, HEALTHY + HEALTHY);
  await utimes(path, 1, 1);
  await page.getByRole('button', { name: 'Diagnose' }).click();
  await expect(refusal(page)).toContainText('edge-5.txt has changed or moved since you added it');
});
