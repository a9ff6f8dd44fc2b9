#!/usr/bin/env node
if (process.argv[2] === 'agent') {
  // The agent runs on every node, so it has a bundle of its own, and V8 is told to favour memory over speed.
  const { getHeapStatistics, setFlagsFromString } = await import('node:v8');
  const { runInNewContext } = await import('node:vm');
  setFlagsFromString('--optimize-for-size --semi-space-growth-factor=1 --max-lazy --no-opt --no-maglev --expose-gc');
  // Every function runs again within a heartbeat, and waking threads costs more than so small a collection.
  setFlagsFromString('--no-flush-bytecode --no-parallel-scavenge');
  // Left to itself, V8 lets a heap this small gather garbage for minutes.
  const gc = runInNewContext('gc');
  let last = { at: 0, bytes: 0 };
  setInterval(() => {
    if (performance.now() - last.at < 60_000 && getHeapStatistics().used_heap_size - last.bytes < 1.5 * 2 ** 20) return;
    gc();
    last = { at: performance.now(), bytes: getHeapStatistics().used_heap_size };
  }, 1000).unref();
  await import('../dist/agent/agent-main.js');
} else {
  await import('../dist/main.js');
}
