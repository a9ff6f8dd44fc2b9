import { expect, test } from 'vitest';
import { moveByKey, entriesAt, snap } from './cursor';
import { changeMoments, entriesOf, lastMoment } from './lanes';
import { nodeChart } from './node-lanes';
import { nodeTimeline, RANGE } from './timeline.fixture';

const chart = nodeChart(nodeTimeline(), RANGE, false);
const changes = changeMoments(chart, RANGE);
const read = (cursor) => entriesAt(chart, cursor).map(({ item, ended }) => item.text + (ended ? ' ended' : ''));

test('arrow keys move from change to change and stop at the ends', () => {
  expect(changes).toEqual([0, 20, 30, 40, 50, 60, 70, 80]);
  expect(moveByKey('ArrowLeft', 50, changes, RANGE)).toBe(40);
  expect(moveByKey('ArrowRight', 80, changes, RANGE)).toBe(100);
  expect(moveByKey('Tab', 50, changes, RANGE)).toBeUndefined();
});

test('the pointer snaps into a fault that it is near, and never out of it', () => {
  expect([48.2, 45.4, 58.6, 61].map((time) => snap(chart, { time, row: 0 }, 3))).toEqual([50, 45, 59, 61]);
});

test('next to a handover, the pointer stays with the owner that it is on', () => {
  const owners = [38, 42].map((time) => read({ time: snap(chart, { time, row: 2 }, 3), row: 2 }));
  expect(owners).toEqual([['kube-proxy (pid 11)'], ['kube-proxy (pid 12)']]);
});

test("an owner's last moment shows that owner", () => {
  const old = entriesOf(chart).find(({ item }) => item.text === 'kube-proxy (pid 11)');
  expect(read({ time: lastMoment(old), row: 2 })).toEqual(['kube-proxy (pid 11)']);
});

test('the pointer reads the holder and the finding of its lane', () => {
  expect(read({ time: 55, row: 2 })).toEqual(['kube-proxy (pid 12)', 'kube-proxy runs twice']);
});

test('while the agent was silent a port reads as unknown, not as its last holder', () => {
  expect(read({ time: 75, row: 2 })).toEqual(['Unknown']);
  expect(read({ time: 75, row: 0 })).toEqual([]);
});

test('the keyboard reads what changed', () => {
  expect(read({ time: 40 })).toEqual(['kube-proxy (pid 12)', 'kube-proxy (pid 11) ended']);
});
