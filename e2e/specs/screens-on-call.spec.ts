import { expect, test } from '@/e2e/lab/fixtures';

/** The recording's five incidents, and what one click on each must show. */
const INCIDENTS = {
  'kube-proxy runs twice': {
    owner: /pid \d+ \(pod kube-system\/kube-proxy-/,
    cause: 'which is stale',
    command: /in a shell on legacy-02.*ps -o/,
  },
  "node-problem-detector holds kube-proxy's port 10256": {
    owner: /node-problem-detector \(pid \d+/,
    cause: 'holds 127.0.0.1:10256',
    command: /in a shell on general-07.*sudo ss /,
  },
  'kube-proxy cannot bind port 10256': {
    owner: /kube-proxy/,
    cause: 'address already in use',
    command: /in a shell on legacy-04.*sudo ss /,
  },
  'localhost resolves to an address that the node lacks': {
    owner: /kubelet/,
    cause: 'localhost resolves to ::1',
    command: /in a shell on general-12.*grep -w localhost/,
  },
  'kube-proxy is missing': {
    owner: /No kube-proxy process/,
    cause: 'other nodes of its pool run it',
    command: /wherever kubectl reaches.*spec.nodeName=burst-04/,
  },
};

test('one click shows each incident’s owner, cause and command, and a second copies a link to them', async ({
  page,
  context,
  demo,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(`${demo.url}/clusters/demo`);
  const findings = page.getByRole('region', { name: 'Findings' });
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  for (const [title, answers] of Object.entries(INCIDENTS)) {
    const before = page.url();
    await findings.getByRole('button', { name: title }).click();
    for (const answer of Object.values(answers)) await expect(findings).toContainText(answer);
    await expect(findings.getByRole('button', { name: 'Copy command' })).toBeInViewport();

    await expect(page).not.toHaveURL(before);
    await page.getByRole('button', { name: 'Copy link' }).click();
    await expect.poll(copied).toContain(`${page.url()}&at=`);
  }

  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(await copied());
  await expect(findings).toContainText(Object.values(INCIDENTS).at(-1).command);
});

test('on a phone the port with most faults is in view, and its cell leads to the finding', async ({ page, demo }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`${demo.url}/clusters/demo`);
  await expect(page.getByRole('columnheader').nth(1)).toContainText('10256');
  await page.getByRole('gridcell', { name: /Conflict/ }).click();
  await expect(page.locator('tbody[aria-current]')).toContainText('node-problem-detector');
  await expect(page.getByRole('article').getByRole('heading')).toBeInViewport();
});
