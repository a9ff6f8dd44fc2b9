import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { KubeError } from '@/lib/kube/kube-error';
import { PublishLoop } from './publish-loop';

beforeEach(() => {
  vi.useFakeTimers();
  let seed = 1;
  vi.spyOn(Math, 'random').mockImplementation(() => (seed = (seed * 48271) % 2147483647) / 2147483647);
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** An agent at the default pace. `calls` are the times, in seconds, at which it tried to publish. */
function agent({ scan, refusal = () => undefined }) {
  const calls = [];
  const publish = async (_, { heartbeat }) => {
    const error = refusal();
    calls.push({ at: performance.now() / 1000, heartbeat, refused: Boolean(error) });
    if (error) throw error;
  };
  const loop = new PublishLoop({ publish }, { intervalMs: 5000, heartbeatMs: 30_000 }, () => {});
  loop.scanned(scan());
  return { calls, loop, scanning: setInterval(() => loop.scanned(scan()), 5000) };
}
const same = { listeners: [] };
const run = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);

test('an idle node only beats, and news goes out at once', async () => {
  let spec = same;
  const { calls } = agent({ scan: () => spec });
  await run(62);
  expect(calls.map(({ heartbeat }) => heartbeat)).toEqual([true, true, true]);
  spec = { listeners: [] };
  await run(4);
  expect(calls.slice(3)).toEqual([{ at: expect.closeTo(65, 1), heartbeat: false, refused: false }]);
});

test('the heartbeat stops while scans hang or fail, and resumes with them', async () => {
  const { calls, loop, scanning } = agent({ scan: () => same });
  clearInterval(scanning);
  await run(300);
  expect(calls.at(-1).at).toBeLessThan(35);
  const before = calls.length;
  loop.scanned(same);
  await run(1);
  loop.failed(new Error('no /proc'));
  await run(300);
  expect(calls).toHaveLength(before + 1);
});

test('news does not cut a Retry-After short', async () => {
  const refusal = () => new KubeError('busy', { status: 429, retryAfterMs: 20_000 });
  const { calls } = agent({ scan: () => ({ listeners: [] }), refusal });
  await run(19);
  expect(calls).toHaveLength(1);
  await run(4);
  expect(calls).toHaveLength(2);
});

test('a fleet that lost the API server together returns spread out, within one heartbeat', async () => {
  let away = true;
  const refusal = () => away && new KubeError('refused');
  const fleet = Array.from({ length: 100 }, () => agent({ scan: () => ({ listeners: [] }), refusal }));
  await run(120);
  away = false;
  await run(31);
  const seconds = fleet.map(({ calls }) => Math.floor(calls.find(({ refused }) => !refused).at));
  const busiest = Math.max(...seconds.map((second) => seconds.filter((other) => other === second).length));
  expect(busiest).toBeLessThan(fleet.length / 7);
});
