import { startControlPlane } from '@/e2e/lab/control-plane';
import { expect, test } from '@/e2e/lab/fixtures';
import { lacks } from '@/e2e/lab/needs';
import { startServer } from '@/e2e/lab/serve';
import { HEALTHY, proc, PROXY } from '@/lib/diagnosis/node.fixture';
import { startStandIn } from '@/lib/notify/stand-in.fixture';

test('a failing receiver has a banner, and gets its message after a restart, with a link that works', async ({
  page,
}) => {
  test.skip(lacks('control-plane'));
  const [plane, slack] = await Promise.all([startControlPlane(), startStandIn()]);
  slack.answer = { status: 410, body: 'channel_is_archived' };
  const flags = ['--slack-webhook', `${slack.url}/s3cret`, '--notify-after', '0', '--silent-after', '1h'];
  const server = await startServer({ kubeconfig: plane.kubeconfig, flags });
  try {
    const spec = { listeners: HEALTHY, instances: [PROXY, proc('kube-proxy', 777)] };
    await plane.api.apply({ apiVersion: 'portlight.dev/v1alpha1', kind: 'SocketTable', metadata: { name: 'a' }, spec });
    await page.goto(server.url);
    const banner = page.getByRole('alert').filter({ hasText: 'Notifications do not reach slack.' });
    await expect(banner).toContainText(/410 Gone \(channel_is_archived\).*1 notification waiting/);
    expect(await page.content()).not.toContain('s3cret');

    await server.kill();
    slack.answer = { status: 200 };
    await server.restart();
    await expect.poll(() => slack.accepted('/')).toHaveLength(1);
    await page.goto(/<(http[^|]+)\|/.exec(slack.accepted('/')[0].blocks.at(-1).text.text)[1]);
    await expect(page.getByRole('heading', { level: 1 })).toContainText('kube-proxy runs twice');
    await expect(banner).toBeHidden();
  } finally {
    await server.stop();
    await Promise.all([plane.stop(), slack.stop()]);
  }
});
