import { expect, test } from 'vitest';
import { changeLanes } from './change-lanes';
import { at, RANGE } from './timeline.fixture';

test('each sort of change in the range has a lane, and the fleet says on how many nodes', () => {
  const lanes = changeLanes(
    [
      { type: 'reboot', from: at(10), to: at(30), count: 1200 },
      { type: 'rollout', subject: 'ops/npd', before: 'npd v1', after: 'npd v2', from: at(5), to: at(9), count: 4 },
      { type: 'upgrade', subject: 'kernelVersion', before: '5.15', after: '6.8', at: at(200) },
    ],
    RANGE,
  );
  expect(lanes).toMatchObject([
    { label: 'Rollouts', items: [{ from: 5, to: 9, text: 'ops/npd: npd v1 → npd v2, on 4 nodes' }] },
    { label: 'Reboots', items: [{ text: '1,200 reboots' }] },
  ]);
});
