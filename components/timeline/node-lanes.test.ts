import { expect, test } from 'vitest';
import { nodeChart } from './node-lanes';
import { between, nodeTimeline, RANGE, tcp } from './timeline.fixture';

const labels = ({ lanes }) => lanes.map(({ label }) => label);
const texts = ({ lanes }, label) => lanes.find((lane) => lane.label === label).items.map(({ text }) => text);

test('ports with a finding come first, even one that nothing held, and random ports fold into a count', () => {
  const chart = nodeChart(nodeTimeline(), RANGE, false);
  expect(labels(chart)).toEqual(['Findings', 'tcp/10249', 'tcp/10256', 'tcp/22', 'Random ports']);
  expect(texts(chart, 'tcp/10256')).toEqual(['kube-proxy (pid 11)', 'kube-proxy (pid 12)']);
  expect(texts(chart, 'Random ports')).toEqual(['1 port', '2 ports', '1 port']);
});

test('unfolded, each random port has a lane', () => {
  const chart = nodeChart(nodeTimeline(), RANGE, true);
  expect(labels(chart).slice(-2)).toEqual(['tcp/41000', 'tcp/42000']);
  expect(texts(chart, 'tcp/41000')).toEqual(['Unknown owner']);
});

test('a failing probe differs from a healthy one by glyph as well as tone', () => {
  const [failing, healthy] = nodeChart(nodeTimeline(), RANGE, false).lanes[2].items;
  expect([failing.tone, healthy.tone]).toEqual(['warning', 'neutral']);
  expect(failing.icon).not.toBe(healthy.icon);
});

test('zooming leaves out what lies outside the range', () => {
  const chart = nodeChart(nodeTimeline(), { from: 85, to: 100 }, false);
  expect(labels(chart)).toEqual(['tcp/22', 'tcp/10256', 'Random ports']);
  expect(chart.gaps).toEqual([]);
});

test('a recreated node is told from the earlier one', () => {
  const chart = nodeChart(nodeTimeline({ lives: [between(0, 30), between(35)] }), RANGE, false);
  expect(texts(chart, 'Node')).toEqual(['Earlier node of this name', 'Recreated under the same name']);
});

test('a node with hundreds of ports still fits a screen', () => {
  const owners = Array.from({ length: 9 }, (_, index) => ({ name: 'nginx', pid: index + 1 }));
  const intervals = Array.from({ length: 300 }, (_, index) => ({ ...tcp(8000 + index), ...between(0), owners }));
  const chart = nodeChart(nodeTimeline({ intervals, findings: [] }), RANGE, false);
  expect(chart.lanes).toHaveLength(25);
  expect(texts(chart, 'tcp/8000')).toEqual(['nginx (9 processes)']);
  expect(texts(chart, 'Other ports')).toEqual(['276 ports']);
});
