import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { NAMESPACE, startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { AGENT_RULES } from '@/e2e/lab/node';
import { startRelay } from '@/e2e/lab/relay';
import { waitFor } from '@/e2e/lab/wait';
import { PublishLoop } from '@/lib/agent/publishing/publish-loop';
import { Publisher } from '@/lib/agent/publishing/publisher';
import { KubeClient } from '@/lib/kube/client';
import { published } from './agent.fixture';
import { throttle } from './watch-throttle.fixture';

/** When each request was sent and answered, and its error. */
function recordRequests(client) {
  const requests = [];
  const request = client.request.bind(client);
  vi.spyOn(client, 'request').mockImplementation(async (...args) => {
    const entry = { sentAt: performance.now() };
    requests.push(entry);
    return request(...args).catch((error) => {
      Object.assign(entry, { error, refusedAt: performance.now() });
      throw error;
    });
  });
  return requests;
}

describe.skipIf(lacks('control-plane'))('a throttled agent', () => {
  test('waits as long as each 429 asks, news or not, and then publishes the latest', async () => {
    const plane = await startControlPlane();
    const relay = await startRelay(plane.port);
    const { token } = await plane.serviceAccount('throttled', AGENT_RULES);
    const client = new KubeClient({
      kubeconfig: plane.writeKubeconfig({ token }),
      apiServer: `127.0.0.1:${relay.port}`,
    });
    const requests = recordRequests(client);
    // Left to its own backoff, it would retry within 200 ms.
    const settings = { node: 'busy', namespace: NAMESPACE, intervalMs: 100, heartbeatMs: 200 };
    const log = vi.fn();
    const loop = new PublishLoop(new Publisher(client, settings, log), settings, log);
    let port = 7000;
    const scanning = setInterval(() => loop.scanned({ listeners: [{ port }] }), settings.intervalMs);
    onTestFinished(async () => {
      clearInterval(scanning);
      loop.stop();
      client.close();
      await Promise.all([relay.stop(), plane.stop()]);
    });
    const { until, heartbeats } = published({ plane }, { name: settings.node });
    await heartbeats(1);

    const release = await throttle(plane, 'throttled', token);
    await waitFor('two refusals', () => requests.filter(({ error }) => error?.status === 429).length >= 2);
    port = 7001;
    await release();
    await until('the news', ({ listeners }) => listeners[0].port === 7001);
    await heartbeats(1);

    for (const [index, { error, refusedAt }] of requests.entries()) {
      if (error?.status !== 429) continue;
      expect(error.retryAfterMs).toBeGreaterThanOrEqual(1000);
      expect(requests[index + 1].sentAt - refusedAt).toBeGreaterThanOrEqual(error.retryAfterMs);
    }
    expect(log).toHaveBeenCalledWith('error', 'cannot publish; retrying', expect.anything());
  });
});
