import { expect, test } from '@/e2e/lab/fixtures';

const REASON = '<i>Known</i>, fixed in the next image';

test('a group is silenced with a reason and an expiry, and opens again when that is lifted', async ({ page, demo }) => {
  const { groups } = await demo.api('/clusters/demo/matrix');
  const { example, members } = groups[0];
  const silenced = async () => (await demo.api('/clusters/demo/findings?state=silenced')).findings;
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
