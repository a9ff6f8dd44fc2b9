import { expect, test } from '@/e2e/lab/fixtures';

const param = (page, name) => new URL(page.url()).searchParams.get(name);
const plot = (page) => page.getByRole('slider', { name: 'Timeline' });

/** Opens a node of the recording on which kube-proxy runs twice, and gives that finding's span. */
async function openDuplicate(page, demo, query = '') {
  const { findings } = await demo.api('/clusters/demo/findings');
  const { node, id } = findings.find(({ kind }) => kind === 'duplicate-owner');
  const timeline = await demo.api(`/clusters/demo/nodes/${node}/timeline`);
  await page.goto(`${demo.url}/clusters/demo/nodes/${node}${query}`);
  return timeline.findings.find((finding) => finding.id === id);
}

async function pointAt(page, share) {
  await plot(page).scrollIntoViewIfNeeded();
  const { x, y, width } = await plot(page).boundingBox();
  await page.mouse.move(x + share * width, y + 10, { steps: 3 });
}

test('dragging zooms, the zoom is in the URL, and Back undoes it', async ({ page, demo }) => {
  await page.goto(`${demo.url}/clusters/demo`);
  const start = await plot(page).getAttribute('aria-valuemin');
  await pointAt(page, 0.4);
  await page.mouse.down();
  await pointAt(page, 0.7);
  await page.mouse.up();

  await expect(page).toHaveURL(/from=.*to=/);
  expect(param(page, 'at')).toBeNull();
  expect(Date.parse(param(page, 'from'))).toBeGreaterThan(Number(start));
  await expect(plot(page)).toHaveAttribute('aria-valuemin', String(Date.parse(param(page, 'from'))));
  await expect(plot(page)).toHaveAttribute('aria-valuemax', String(Date.parse(param(page, 'to'))));
  await page.goBack();
  await expect(plot(page)).toHaveAttribute('aria-valuemin', start);
});

test('hovering names the finding, and a click goes to that moment', async ({ page, demo }) => {
  await openDuplicate(page, demo);
  await pointAt(page, 0.99);
  await expect(page.locator('[role=tooltip]')).toContainText('kube-proxy runs twice');
  // Of the finding's four ports, only one was ever without a holder.
  await expect(page.getByText('no socket', { exact: true })).toHaveCount(1);
  await page.mouse.down();
  await page.mouse.up();

  await expect(page.getByText('You are viewing the past')).toBeVisible();
  await expect(page).toHaveURL(/at=/);
  await expect(plot(page)).toHaveAttribute('aria-valuenow', String(Date.parse(param(page, 'at'))));
});

test("a node's long list of ports can be skipped", async ({ page, demo }) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await page.goto(`${demo.url}/clusters/demo/nodes/control-plane-01`);
  await plot(page).waitFor();
  await expect(plot(page)).not.toBeInViewport();
  await page.getByRole('button', { name: 'Skip to the timeline' }).click();
  await expect(plot(page)).toBeInViewport();
});

test('the table and the keyboard step to the start of a fault, and to before it', async ({ page, demo }) => {
  const { from, title } = await openDuplicate(page, demo, '?timeline=table');
  const card = page.getByRole('article', { name: title });
  const row = page.getByRole('table', { name: 'Timeline' }).getByRole('row', { name: title });
  await row.getByRole('button').first().click();
  await expect.poll(() => param(page, 'at')).toBe(from);
  await expect(page.getByText('You are viewing the past')).toBeVisible();
  await expect(card).toBeVisible();

  await page.getByRole('button', { name: 'Chart' }).click();
  await plot(page).press('ArrowLeft');
  await plot(page).press('Enter');
  await expect.poll(() => param(page, 'at') < from).toBe(true);
  await expect(card).toHaveCount(0);
  await plot(page).press('ArrowRight');
  await expect(plot(page)).toHaveAttribute('aria-valuetext', new RegExp(title));
});

test('an incident made in the past freezes that moment, with its timelines', async ({ page, demo }) => {
  const { from } = await openDuplicate(page, demo);
  await page.goto(`${page.url()}?at=${from}`);
  await page.getByRole('button', { name: 'Create incident' }).first().click();
  await page.getByRole('dialog').getByLabel('Title').fill('At the start');
  await page.getByRole('dialog').getByRole('button', { name: 'Create incident' }).click();

  await expect(page.getByText('Frozen at').locator('time')).toHaveAttribute('datetime', from);
  await expect(page.getByRole('region', { name: 'Timeline of the node' })).toContainText('tcp/10256');
});

test('when the chart’s script cannot be fetched, the table stands in and the findings stay', async ({ page, demo }) => {
  await page.route('**/_next/static/**/*.js', async (route) => {
    const response = await route.fetch();
    await ((await response.text()).includes('recharts-wrapper') ? route.abort() : route.fallback());
  });
  const { title } = await openDuplicate(page, demo);
  await expect(page.getByRole('table', { name: 'Timeline' })).toContainText(title);
  await expect(page.getByRole('article', { name: title })).toBeVisible();
});

test('the range that is marked is the range that is drawn', async ({ page, demo }) => {
  await page.goto(`${demo.url}/clusters/demo`);
  const range = page.getByRole('group', { name: 'Range' });
  await expect(range.getByRole('button', { pressed: true })).toHaveText(/^All \dm$/);
  await range.getByRole('button', { name: '24h' }).click();
  await expect(range.getByRole('button', { pressed: true })).toHaveText('24h');
  const [from, to] = await Promise.all(['min', 'max'].map((end) => plot(page).getAttribute(`aria-value${end}`)));
  expect(to - from).toBe(24 * 3600 * 1000);
});
