import { rolloutDump } from '@/e2e/lab/bad-rollout';
import { expect, test } from '@/e2e/lab/fixtures';
import { importFleet } from './ui-fleet.fixture';

const TITLE = 'kube-proxy runs twice';

let fleet;
test.beforeAll(async ({ demo, request }) => {
  // More faulty nodes than an incident keeps the sockets of.
  const nodes = Array.from({ length: 250 }, (_, index) => ({ name: `web-${index}`, secondProxy: index < 210 }));
  fleet = await importFleet(request, demo.url, nodes);
});

const members = (page) => page.getByRole('table', { name: 'Members' }).locator('tbody tr');
const findMember = (page, name) => page.getByRole('textbox', { name: 'Name', exact: true }).fill(name);

test('a group has a page of its own, on which its nodes come in pages and can be found', async ({ page }) => {
  await page.goto(fleet);
  await page.getByRole('region', { name: 'Findings' }).getByRole('button', { name: TITLE }).click();
  await page.getByRole('link', { name: 'All 210 nodes' }).click();
  await expect(page).toHaveURL(/\/groups\/\w{16}$/);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(TITLE);
  await expect(members(page)).toHaveCount(25);

  await page.getByRole('button', { name: 'Next' }).click();
  await expect(members(page).first()).toContainText('web-25');
  await expect(page).toHaveURL(/cursor=/);
  await findMember(page, 'web-209');
  await members(page).getByRole('link', { name: 'web-209' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('web-209');
  await page.getByRole('link', { name: 'Open the group' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(TITLE);
});

test('every node is reached from the incident of a group, also one whose sockets were not kept', async ({ page }) => {
  await page.goto(fleet);
  const findings = page.getByRole('region', { name: 'Findings' });
  await findings.getByRole('button', { name: TITLE }).click();
  await findings.getByRole('button', { name: 'Create incident' }).click();
  await expect(page.getByRole('dialog')).toContainText('210 nodes');
  await page.getByRole('dialog').getByRole('button', { name: 'Create incident' }).click();
  await expect(page.getByRole('table', { name: 'Findings then and now' })).toContainText(`${TITLE} on 210 nodes`);

  await findMember(page, 'web-209');
  await members(page).getByRole('button', { name: 'web-209' }).click();
  const node = page.getByRole('region', { name: 'web-209' });
  await expect(node.getByRole('article', { name: TITLE })).toContainText('20417');
  await expect(node).toContainText('keeps the sockets of 200 nodes');

  await page.getByRole('button', { name: 'Unfold all' }).click();
  await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '212');
});

test("a link to a cleared group says so, and one with a group's key opens its row", async ({ page, demo }) => {
  await page.goto(`${demo.url}/clusters/demo/groups/0123456789abcdef`);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('No findings in this group');

  const [{ key, example }] = (await demo.api('/clusters/demo/matrix')).groups;
  await page.goto(`${demo.url}/clusters/demo?finding=${key}`);
  await expect(page.getByRole('region', { name: 'Findings' })).toContainText(example.remedy);
});

test('a lead says what the faulty nodes have in common, and opens all nodes that have it', async ({
  page,
  demo,
  request,
}) => {
  const files = { name: 'dump.json', mimeType: 'application/json', buffer: Buffer.from(rolloutDump()) };
  const { cluster } = await (await request.post(`${demo.url}/api/v1/imports`, { multipart: { files } })).json();
  await page.goto(`${demo.url}/clusters/${cluster}`);
  const findings = page.getByRole('region', { name: 'Findings' });
  await findings.getByRole('button', { name: 'node-problem-detector holds' }).click();
  await expect(findings).toContainText('4 of 4 run node-problem-detector v0.8.21; 0 of 10 healthy nodes do');
  await page.getByRole('link', { name: 'Open the group' }).click();

  const leads = page.getByRole('region', { name: 'What these nodes have in common' }).getByRole('listitem');
  await expect(leads).toContainText(['v0.8.21', 'OS image Ubuntu 24.04.1 LTS', 'kernel 6.8.0-1021-aws']);
  await leads.last().getByRole('link').click();
  await expect(page.getByRole('search', { name: 'Filter nodes' })).toContainText('Only nodes with 6.8.0-1021-aws');
  await expect(page.getByRole('grid')).toContainText('4 nodes');
  await expect(page.getByRole('grid')).not.toContainText('10 nodes');
});
