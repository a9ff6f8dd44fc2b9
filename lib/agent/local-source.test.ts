import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { Catalog } from '@/lib/catalog/catalog';
import { localSource } from './local-source';
import { ProcTree } from './proc-tree.fixture';

afterEach(() => vi.restoreAllMocks());

function start(platform) {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  const proc = new ProcTree();
  const sink = { apply: vi.fn(), connection: vi.fn(), identify: vi.fn() };
  const catalog = new Catalog();
  const source = localSource({ catalog: () => catalog, intervalMs: 20, root: proc.root });
  source.start(sink);
  onTestFinished(() => {
    source.stop();
    proc.remove();
  });
  return { proc, sink };
}

test('gives one table and then only heartbeats, and says when scans fail', async () => {
  const { proc, sink } = start('linux');
  await vi.waitUntil(() => sink.apply.mock.calls.length >= 4, 30_000);
  expect(sink.apply.mock.calls.slice(0, 4).map(([{ kind }]) => kind)).toEqual(['table', 'lease', 'lease', 'lease']);
  proc.remove('net');
  await vi.waitUntil(() => sink.connection.mock.calls.length >= 2, 30_000);
  expect(sink.connection.mock.calls.slice(0, 2).map(([{ state }]) => state)).toEqual(['connected', 'degraded']);
});

test('off Linux it says why there is nothing', () => {
  const { sink } = start('darwin');
  expect(sink.connection.mock.lastCall[0].problems[0].message).toMatch(/only Linux has/);
  expect(sink.apply).not.toHaveBeenCalled();
});
