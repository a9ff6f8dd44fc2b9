import { expect, test } from 'vitest';
import { labelsSelectedBy, parseLabelSelector } from './label-selector';

const LABELS = { 'kubernetes.io/os': 'linux', 'node-role.kubernetes.io/control-plane': '', cores: '8' };

test.each([
  ['', true],
  ['kubernetes.io/os=linux', true],
  ['kubernetes.io/os == linux , cores', true],
  ['kubernetes.io/os!=linux', false],
  ['zone!=a', true],
  ['node-role.kubernetes.io/control-plane=', true],
  ['zone=', false],
  ['!node-role.kubernetes.io/control-plane', false],
  ['constructor', false],
  ['cores in (4,8),zone notin (a)', true],
  ['cores>4,cores<16', true],
  ['zone<1', false],
])('%j is %s', (selector, matches) => expect(parseLabelSelector(selector)(LABELS)).toBe(matches));

test('spells out the labels of the nodes that a selector stands for', () => {
  expect(labelsSelectedBy('pool in (a, b),gpu,!spot,zone!=c')).toEqual([
    { pool: 'a', gpu: '' },
    { pool: 'b', gpu: '' },
  ]);
  expect(() => labelsSelectedBy('cores>8')).toThrow("does not spell out a node's labels");
});
