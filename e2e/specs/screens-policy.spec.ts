import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@/e2e/lab/fixtures';
import { startServer } from '@/e2e/lab/serve';
import { scratchFolder } from '@/e2e/lab/tether';
import { expectSound } from './soundness.fixture';

const POLICY = `rules:
  - { owner: sshd, ports: [22] }
  - { owner: statsd, ports: [8125/udp], nodes: pool=edge, reason: Metrics of the old billing jobs }
  - { owner: dlv, ports: [2345], expires: 2020-01-31, reason: One afternoon of debugging }
`;
const SOCKETS = `$ sudo ss -lntup
Netid State  Recv-Q Send-Q Local Address:Port Peer Address:Port Process
tcp   LISTEN 0      128    0.0.0.0:22         0.0.0.0:*         users:(("sshd",pid=40,fd=3))
tcp   LISTEN 0      128    0.0.0.0:2345       0.0.0.0:*         users:(("dlv",pid=77,fd=3))
`;

let folder, file, server;
test.beforeAll(async () => {
  folder = scratchFolder('policy');
  file = join(folder.path, 'policy.yaml');
  await writeFile(file, POLICY);
  server = await startServer({ flags: ['--no-demo', '--policy', file] });
});
test.afterAll(async () => {
  await server?.stop();
  await folder.remove();
});

test('an unexpected port offers its rule, idle rules are listed, and a broken file is announced', async ({ page }) => {
  const body = new FormData();
  body.append('files', new File([SOCKETS], 'web-1.txt'));
  const { url } = await (await fetch(`${server.url}/api/v1/imports`, { method: 'POST', body })).json();
  const { groups } = await server.api(`${url}/groups`);

  await page.goto(server.url + url);
  await expect(page.getByRole('gridcell', { name: 'tcp/2345 on web-1: Unexpected' })).toBeVisible();
  await page.goto(`${server.url}${url}/groups/${groups[0].id}`);
  await expect(page.getByText('- { owner: dlv, ports: [2345] }', { exact: true })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Copy rule' })).toBeVisible();

  await page.goto(`${server.url}${url}/exposure`);
  await writeFile(file, 'rules:\n  - ports: [ssh]');
  await expect(page.getByText(/policy\.yaml:2:13: ports: "ssh" is not a port/)).toBeVisible();
  await expect(page.getByRole('table', { name: 'Policy rules to review' }).getByRole('row')).toContainText([
    /Line/,
    /statsd.*Matches nothing/,
    /dlv.*Expired 2020-01-31/,
  ]);
  await expectSound(page);
});
