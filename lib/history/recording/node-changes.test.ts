import { expect, test } from 'vitest';
import { fromStoredLabels, toStoredLabels } from '@/lib/history/database/stored-labels';
import { describeChange } from '@/lib/model/node-change';
import { factsOf } from '@/lib/model/node-facts';
import { changesBetween } from './node-changes';
import { npd, running } from './node-changes.fixture';
import { advanceSpans } from './spans';

/** The changes of a node that goes through these states, an hour apart. */
function changesOf(...states) {
  let spans = [];
  return states.flatMap(([node, ...pods], hour) => {
    const [before, at] = [spans, hour * 3_600_000];
    spans = JSON.parse(
      JSON.stringify(advanceSpans(before, { record: running('a', node, pods), findings: [] }, at, 0).open),
    );
    return changesBetween(before, spans, at).ofFleet.map(describeChange);
  });
}

const [A, B] = [{ revision: 'a' }, { revision: 'b' }];

test.each([
  ['a new image', [[{}, npd('v1', A)], [{}], [{}, npd('v2', B)]], ['apps/npd: npd v1 → npd v2']],
  [
    'a surge',
    [
      [{}, npd('v1')],
      [{}, npd('v1'), npd('v2')],
      [{}, npd('v2')],
    ],
    ['apps/npd: npd v1 → npd v2'],
  ],
  [
    'a rollback',
    [
      [{}, npd('v1')],
      [{}, npd('v2')],
      [{}, npd('v1')],
    ],
    ['apps/npd: npd v1 → npd v2', 'apps/npd: npd v2 → npd v1'],
  ],
  [
    'new settings',
    [
      [{}, npd('v1', A)],
      [{}, npd('v1', B)],
    ],
    ['apps/npd: revision a → revision b'],
  ],
  [
    'another registry',
    [
      [{}, npd('v1')],
      [{}, npd('mirror/npd:v1')],
    ],
    ['apps/npd: k8s.io/npd:v1 → mirror/npd:v1'],
  ],
  ['a new chart', [[{}], [{}, npd('v1')]], ['apps/npd arrived, with npd v1']],
  [
    'an upgrade',
    [[{ bootId: '1', osImage: 'A' }], [{}], [{ bootId: '2', osImage: 'B' }]],
    ['Reboot', 'OS image: A → B'],
  ],
  ['a pod that is replaced by its like', [[{}, npd('v1', A)], [{}], [{}, npd('v1', { ...A, name: 'npd-x2' })]], []],
  ['a Job', [[{}], [{}, npd('v1', { workload: { kind: 'Job', name: 'npd-123' } })]], []],
  ['a status that is filled in late', [[{}], [{ bootId: '1', kernelVersion: '6.8' }]], []],
  ['another node of the same name', [[{ bootId: '1' }], [{ bootId: '2', uid: 'other' }, npd('v1')]], []],
])('%s', (_, states, expected) => {
  expect(changesOf(...states)).toEqual(expected);
});

test("a node's facts are stored with its labels, and labels stored without them still read", () => {
  const { view } = running('a', { kernelVersion: '6.8', bootId: '1' }, [npd('v1', A)]);
  expect(fromStoredLabels(JSON.stringify(toStoredLabels(view)))).toEqual(factsOf(view));
  expect(fromStoredLabels('{"pool":"a"}')).toEqual({ labels: { pool: 'a' } });
});
