import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { sqliteStore } from '@/e2e/postgres/stores';
import { canonicalJson, digestOf } from '@/lib/history/database/encoding';
import { KEY, LiveCluster } from '@/lib/history/live-cluster.fixture';
import { nodeRecord, second } from '@/lib/history/records.fixture';
import { TIME_SLICE_MS } from '@/lib/model/yielding';

test('where one node takes a whole slice of time, the event loop turns before the next', async () => {
  const history = await sqliteStore().open();
  let [now, turn, written] = [0, 0, false];
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const nodesByTurn = new Map();
  const nodes = ['a', 'b', 'c'].map((name) => {
    const record = nodeRecord(name);
    // A node's view and its timeline are both made from its sockets' owners.
    const [listener] = record.view.listeners;
    const { owners } = listener;
    Object.defineProperty(listener, 'owners', {
      get() {
        now += TIME_SLICE_MS + 1;
        nodesByTurn.set(turn, new Set(nodesByTurn.get(turn)).add(name));
        return owners;
      },
    });
    return record;
  });

  new LiveCluster({ nodes }).watch(history, second(0));
  void history.flush().then(() => (written = true));
  for (; !written; turn++) await nextTurn();
  expect([...nodesByTurn.values()].map((names) => [...names].join())).toEqual([...'abcabc']);
  expect((await history.stateAt(KEY, second(0))).rows).toHaveLength(3);
});

test('a digest is the one that release 0.1 stored, so an upgrade writes no value again', () => {
  expect(digestOf(canonicalJson({ b: [1, 'ü'], a: null }))).toBe('a6_VfHhps6ylTldq');
});
