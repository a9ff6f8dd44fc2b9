import { expect, test } from '@/e2e/lab/fixtures';

const REASON = '<i>Known</i>, fixed in the next image';

test('a group is silenced with a reason and an expiry, and opens again when that is lifted', async ({ page, demo }) => {
  const { groups } = await demo.api('/clusters/demo/matrix');
  const { example, members } = groups[0];
  const silenced = async () => (await demo.api('/clusters/demo/findings?state=silenced')).findings;
  // The expiry must not come from this clock.
  await page.clock.install({ time: '2020-01-01' });
  await page.goto(`${demo.url}/clusters/demo`);
  const findings = page.getByRole('region', { name: 'Findings' });
  const group = findings.getByRole('button', { name: example.title }).first();
  const dialog = page.getByRole('dialog');

  await group.click();
  await findings.getByRole('button', { name: 'Silence', exact: true }).click();
  await dialog.getByLabel('Reason').fill(REASON);
  await dialog.getByLabel('Expires after').selectOption('1 week');
  await dialog.getByRole('button', { name: 'Silence' }).click();
  await findings.getByRole('button', { name: `Silenced ${members.length}` }).click();
  const days = (Date.parse((await silenced())[0].silence.expiresAt) - Date.now()) / 86_400_000;
  expect(days).toBeCloseTo(7, 1);

  await group.click();
  await findings.getByRole('button', { name: 'Lift silence' }).click();
  await expect(dialog).toContainText(REASON);
  await dialog.getByRole('button', { name: 'Lift silence' }).click();
  await expect(findings.getByRole('button', { name: 'Silenced 0' })).toBeVisible();
  expect(await silenced()).toEqual([]);
});

test('the Silences screen makes silences of matchers, tells what each covers, and lifts them', async ({
  page,
  demo,
}) => {
  const dialog = page.getByRole('dialog');
  const row = (reason) => page.getByRole('list', { name: 'Silences' }).locator('> li', { hasText: reason });
  async function create(reason, kind, nodes) {
    await page.getByRole('button', { name: 'New silence' }).click();
    await dialog.getByLabel('Value 1').fill(kind);
    await dialog.getByRole('button', { name: 'Add matcher' }).click();
    await dialog.getByLabel('Name 2').fill('node');
    await dialog.getByLabel('Operator 2').selectOption('=~');
    await dialog.getByLabel('Value 2').fill(nodes);
    await dialog.getByLabel('Reason').fill(reason);
    await dialog.getByRole('button', { name: 'Silence' }).click();
  }
  await page.goto(`${demo.url}/clusters/demo`);
  await page.getByRole('link', { name: 'Silences' }).click();

  await create('For tomorrow', 'port-conflict', 'gpu-(');
  await expect(dialog).toContainText("is not in RE2's syntax");
  await dialog.getByLabel('Value 2').fill('gpu-.*');
  await dialog.getByRole('button', { name: 'Silence' }).click();
  await expect(row('For tomorrow')).toContainText('Covers nothing now');
  await create(REASON, 'duplicate-owner', 'legacy-.*');
  await expect(row(REASON)).toContainText('Covers 4 findings on 4 nodes');

  await row(REASON).getByRole('link', { name: 'legacy-03' }).click();
  await page.getByRole('button', { name: 'Lift silence' }).click();
  await dialog.getByRole('button', { name: 'Lift here only' }).click();
  await expect(dialog).toBeHidden();
  await page.getByRole('link', { name: 'Silences' }).click();
  await expect(row(REASON)).toContainText(/lifted on legacy-03.*Covers 3 findings on 3 nodes/);

  for (const reason of [REASON, 'For tomorrow']) {
    await row(reason).getByRole('button', { name: 'Lift' }).click();
    await dialog.getByRole('button', { name: 'Lift silence' }).click();
    await expect(dialog).toBeHidden();
  }
  await expect(page.getByText('No silences')).toBeVisible();
});
