import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer } from '@/e2e/lab/serve';

describe('the committed recording, replayed', () => {
  let server;
  beforeAll(async () => {
    server = await startServer({ flags: ['--demo'] });
  });
  afterAll(() => server.stop());

  it('ends with the five incidents open, and every other node quiet', async () => {
    const { findings } = await server.api('/clusters/demo/findings?state=all');
    expect(findings.map(({ node, kind, state }) => `${node} ${kind} ${state}`).sort()).toEqual([
      'burst-04 missing-component open',
      'burst-06 missing-component open',
      'general-07 port-conflict open',
      'general-09 port-conflict open',
      'general-12 localhost-unbindable open',
      'general-12 missing-component open',
      'legacy-02 duplicate-owner open',
      'legacy-03 duplicate-owner open',
      'legacy-04 bind-failure open',
      'legacy-05 duplicate-owner open',
      'legacy-07 duplicate-owner open',
    ]);
  });

  it('shows one conflict being fixed', async () => {
    const { findings } = await server.api('/clusters/demo/nodes/general-03/timeline');
    expect(findings).toMatchObject([{ kind: 'port-conflict', to: expect.any(String) }]);
  });

  it('tells the orphaned kube-proxy from the live one', async () => {
    const { instances } = await server.api('/clusters/demo/nodes/legacy-02');
    const proxies = instances.filter(({ component }) => component === 'kube-proxy').sort((a, b) => a.pid - b.pid);
    expect(proxies.map(({ orphan = false }) => orphan)).toEqual([true, false]);
  });
});
