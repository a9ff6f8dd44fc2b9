import { Command } from 'commander';
import { expect, test } from 'vitest';
import { candidatesFor } from './completion/candidates';
import { findingsCommand } from './findings';
import { lengthAgo, parseMoment } from './listing/moment';
import { changesOf } from './listing/watch';
import { silenceCommand } from './silence';
import { parseMatcher } from './silence-run';

test('a moment is a time, or how long ago', () => {
  expect(['10m', '1h30m', '-10m', '2d ago', '2026-03-02T09:30:00Z'].map(lengthAgo)).toEqual([
    6e5,
    54e5,
    6e5,
    1728e5,
    undefined,
  ]);
  for (const text of ['10', 'yesterday', '', '1.5h']) expect(() => parseMoment(text)).toThrow('such as 10m');
});

test.each([
  ['node=web-1', { name: 'node', value: 'web-1', isEqual: true, isRegex: false }],
  [
    'karpenter.sh/nodepool =~ "gpu-.*"',
    { name: 'karpenter.sh/nodepool', value: 'gpu-.*', isEqual: true, isRegex: true },
  ],
  ['label:owner!=a=b', { name: 'label:owner', value: 'a=b', isEqual: false, isRegex: false }],
  ['kind!~port.*', { name: 'kind', value: 'port.*', isEqual: false, isRegex: true }],
  ['0123456789abcdef', undefined],
])('the matcher %s', (text, matcher) => {
  expect(parseMatcher(text)).toEqual(matcher);
});

test('a watch tells added, changed and removed rows, whatever their order', () => {
  const changes = changesOf(['a1', 'b1', 'c1', 'c2', 'd1'], ['c2', 'c1', 'b2', 'a1', 'e1'], ([key]) => key, String);
  expect(changes.map(({ event, row }) => `${event} ${row}`)).toEqual(['removed d1', 'changed b2', 'added e1']);
});

test.each([
  ['', ['findings', 'silence', 'help']],
  ['findings --fa', ['--fact', '--fail-on']],
  ['findings --fail-on ', ['critical', 'warning', 'info']],
  ['findings 10256 -l a=b --kind=stale', ['--kind=stale-forward']],
  ['findings --owner silence -o w', ['wide']],
  ['findings --from ', []],
  ['findings --from capture --node ', []],
  ['silence li', ['list', 'lift']],
  ['silence --cluster a li', ['list', 'lift']],
  ['silence lift --clu', ['--cluster']],
  ['silence --rea', ['--reason']],
  ['silence lift --rea', []],
])('"%s" completes to %j', async (line, candidates) => {
  const program = new Command().addCommand(findingsCommand).addCommand(silenceCommand);
  expect(await candidatesFor(program, line.split(' '))).toEqual(candidates);
});
