import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ROOT } from '@/e2e/lab/root';
import { sqliteStore } from '@/e2e/postgres/stores';
import { KEY } from '@/lib/history/live-cluster.fixture';

/** As one file it starts several times faster, which counts when it starts 50 times. */
async function bundleWriter(folder) {
  const outfile = join(folder, 'writer.mjs');
  const entryPoints = [join(ROOT, 'lib/history/busy-writer.fixture.ts')];
  await build({
    entryPoints,
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    external: ['better-sqlite3', 'pg'],
  });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  return outfile;
}

/** Kills the writer a while after it first prints `cue`, and gives the lines that it printed. */
async function killWriter(script, dataDir, cue, delayMs) {
  const child = spawn(process.execPath, [script, dataDir], { stdio: ['ignore', 'pipe', 'inherit'] });
  let output = '';
  let timer;
  child.stdout.on('data', (text) => {
    output += text;
    if (output.includes(cue)) timer ??= setTimeout(() => child.kill('SIGKILL'), delayMs);
  });
  expect(await once(child, 'close')).toEqual([null, 'SIGKILL']);
  return output.split('\n').map((line) => line.split(' '));
}

test('50 SIGKILLs at random moments under writes lose no acknowledged incident or note', async () => {
  const store = sqliteStore();
  const { dataDir } = store.place;
  const script = await bundleWriter(dataDir);
  const lines = [];
  // The first few are extra: they strike while the database is being created.
  for (const delayMs of [2, 10, 20, 35]) lines.push(...(await killWriter(script, dataDir, 'opening', delayMs)));
  for (const delayMs of fc.sample(fc.noBias(fc.nat(100)), { seed: 10256, numRuns: 50 })) {
    lines.push(...(await killWriter(script, dataDir, 'note', delayMs)));
  }

  const history = await store.open({ now: Date.now });
  expect(history.status().state).toBe('recording');
  expect(await store.query('pragma integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  const acknowledged = lines.filter(([kind]) => kind === 'incident' || kind === 'note');
  expect(acknowledged.length).toBeGreaterThanOrEqual(100);
  for (const [, id, noteId] of acknowledged) {
    const notes = noteId && { notes: [{ id: noteId }] };
    expect(await history.incidents.get(id)).toMatchObject({ title: 'under fire', ...notes });
  }

  const { intervals, gaps } = await history.nodeTimeline(KEY, 'node-0', 0, Date.now());
  const overlapping = intervals.filter(({ to }, index) => intervals[index + 1] && !(to <= intervals[index + 1].from));
  expect(overlapping).toEqual([]);
  expect(gaps.at(-1)).toMatchObject({ cause: 'server', to: null });
}, 600_000);
