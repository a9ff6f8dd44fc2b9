import { describe, expect, test } from 'vitest';
import { describeCell, randomCount } from './describe';
import { cellAt } from '@/lib/model/matrix-cell';
import { layOutLines } from './lines';
import { aRow } from './matrix.fixture';
import { ALL, toggleRow } from '@/lib/model/unfolding';

const rows = [aRow(['lone']), aRow(['a', 'b'], { randomPorts: [1, 4] }), aRow(['c', 'd'])];
const outline = (unfolding) => layOutLines(rows, unfolding).map(({ kind, node }) => `${kind} ${node}`);

describe('folding', () => {
  test('alike nodes share a line until their row is unfolded', () => {
    expect(outline([])).toEqual(['node lone', 'fold a', 'fold c']);
    expect(outline(toggleRow([], 'a+b'))).toEqual(['node lone', 'fold a', 'member a', 'member b', 'fold c']);
  });

  test('one row can be folded again after all were unfolded', () => {
    expect(outline([ALL])).toHaveLength(7);
    expect(outline(toggleRow([ALL], 'a+b'))).toEqual(['node lone', 'fold a', 'fold c', 'member c', 'member d']);
  });

  test('a link that names a row which is gone still opens', () => {
    expect(outline(['gone'])).toEqual(outline([]));
  });

  test('a fold gives the range of its nodes’ random ports, and a member its own count', () => {
    expect(layOutLines(rows, ['a+b']).map(randomCount)).toEqual(['0', '1–4', '1', '4', '0']);
  });
});

describe('a port without a cell', () => {
  const column = { protocol: 'tcp', port: 30080 };
  const nodePort = { ...column, service: 'shop/web' };

  test('is free only on a node that is wholly in sight', () => {
    expect(cellAt(aRow(['a']), column)).toBeUndefined();
    expect(cellAt(aRow(['a'], { partial: true }), column).state).toBe('no-data');
  });

  test.each(['stale', 'unconfirmed', 'no-agent', 'malformed', 'not-covered'])(
    'is unknown on a %s node, unless a Service takes it',
    (sight) => {
      const row = aRow(['a'], { sight });
      expect(cellAt(row, column).state).toBe('no-data');
      expect(cellAt(row, nodePort).state).toBe('forwarded');
      expect(randomCount(layOutLines([row], [])[0])).toBe('?');
    },
  );

  test('is forwarded where a Service takes it', () => {
    expect(cellAt(aRow(['a']), nodePort)).toMatchObject({ state: 'forwarded', owners: ['shop/web'] });
  });

  test('is not mistaken for the same number in another protocol', () => {
    const row = aRow(['a'], { cells: [{ protocol: 'udp', port: 30080, state: 'owned', owners: ['dns'] }] });
    expect(cellAt(row, column)).toBeUndefined();
  });
});

test('a stale node’s last probe is not announced as healthy', () => {
  const cell = { protocol: 'tcp', port: 10256, state: 'owned', owners: ['kube-proxy'], probe: 'healthy' };
  const [live, stale] = layOutLines([aRow(['a']), aRow(['b'], { sight: 'stale' })], []);
  expect(describeCell(live, cell, cell)).toBe('tcp/10256 on a: Owned, kube-proxy, probe healthy');
  expect(describeCell(stale, cell, { ...cell, state: 'no-data' })).toBe('tcp/10256 on b: No data, kube-proxy');
});
