import { expect, test, vi } from 'vitest';
import * as probes from './probe';
import { Prober } from './prober';

test.each([
  ['a plain probe is sent in every scan', false, [200, 500, 500, 500, 200]],
  [
    'a TLS probe is sent in every third scan while it passes, and in every scan while it fails',
    true,
    [200, 200, 200, 500, 200],
  ],
])('%s', async (_, tls, expected) => {
  const prober = new Prober();
  const seen = [];
  for (const status of [200, 500, 500, 500, 200]) {
    vi.spyOn(probes, 'probe').mockResolvedValue({ status });
    const [result] = await prober.results([{ addresses: ['127.0.0.1'], port: 1, path: '/healthz', tls }]);
    seen.push(result.status);
  }
  expect(seen).toEqual(expected);
});
