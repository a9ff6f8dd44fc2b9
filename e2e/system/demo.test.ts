import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer } from '@/e2e/lab/serve';
import { portlight } from './command.fixture';

describe('the committed recording, replayed', () => {
  let server;
  beforeAll(async () => {
    server = await startServer({ flags: ['--demo'] });
  });
  afterAll(() => server.stop());

  it('ends with the five incidents and two strays open, and every other node quiet', async () => {
    const { findings } = await server.api('/clusters/demo/findings?state=all');
    expect(findings.map(({ node, kind, state }) => `${node} ${kind} ${state}`).sort()).toEqual([
      'burst-04 missing-component open',
      'burst-06 missing-component open',
      'general-05 unexpected-listener open',
      'general-07 port-conflict open',
      'general-09 port-conflict open',
      'general-10 unexpected-listener open',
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

  it('puts the strays first among what is exposed, dated and judged by its policy', async () => {
    const { ports } = await server.api('/clusters/demo/exposure');
    const stray = { danger: expect.any(String), policy: { verdict: 'new-port', group: expect.any(String) } };
    expect(ports.slice(0, 2)).toMatchObject([
      { ...stray, port: 2345, owner: 'dlv', nodes: ['general-10'], firstSeen: expect.any(String) },
      { ...stray, port: 10255, owner: 'kubelet', nodes: ['general-05'], orEarlier: true },
    ]);
    expect(ports[0].orEarlier).toBeUndefined();
    expect(new Set(ports.slice(2).map(({ policy }) => policy.verdict))).toEqual(new Set(['allowed']));
  });

  it('gives diff the changes between two moments', async () => {
    const diff = (...args) => portlight(['diff', ...args, '--server', server.url, '--cluster', 'demo', '-o', 'json']);
    const [whole, quiet] = await Promise.all([
      diff('350s', 'now'),
      diff('350s', 'now', '--node', 'general-01,legacy-01'),
    ]);
    expect(whole.code).toBe(1);
    expect(JSON.parse(whole.stdout).changes).toContainEqual(
      expect.objectContaining({ change: 'owner', protocol: 'tcp', port: 10256, nodes: ['general-07', 'general-09'] }),
    );
    expect(JSON.parse(quiet.stdout).changes).toMatchObject([
      { change: 'opened', port: 30443, nodes: ['general-01', 'legacy-01'] },
    ]);
  });
});
