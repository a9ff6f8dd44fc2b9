import { expect, test } from 'vitest';
import { causesOf, countOutcomes } from './causes';

test('outcomes are counted by cause, and a finding without one is unknown', () => {
  const findings = ['a', 'b', 'c'].map((id) => ({ id, title: 'kube-proxy runs twice' }));
  const [twice, other] = causesOf([...findings, { id: 'd', title: 'kube-proxy is missing' }]);
  const outcomes = { a: 'cleared', b: 'open', d: 'node-gone' };
  expect(Object.fromEntries(countOutcomes(twice, outcomes))).toEqual({ open: 1, unknown: 1, cleared: 1 });
  expect(countOutcomes(other, outcomes)).toEqual([['node-gone', 1]]);
});
