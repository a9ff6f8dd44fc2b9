import { expect, it } from 'vitest';
import { bindError, diagnose, live } from '@/lib/diagnosis/node.fixture';

const addresses = ['127.0.0.1', '192.0.2.10'];

it("explains kubelet's error", () => {
  const errors = [bindError('[::1]:0', { cause: 'address-unavailable', program: 'kubelet' })];
  const findings = diagnose(live([], { addresses, localhost: ['::1'], errors }));
  expect(findings).toMatchObject([{ kind: 'localhost-unbindable', summary: expect.stringContaining('::1') }]);
  expect(findings[0].evidence.map(({ type }) => type)).toContain('log');
});

it.each([[['::1', '127.0.0.1']], [['127.0.1.1']], [[]], [undefined]])('accepts %j', (localhost) => {
  expect(diagnose(live([], { addresses, localhost }))).toEqual([]);
});
