import { existsSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { unmet, type Need } from '@/e2e/lab/needs';
import { ROOT } from '@/e2e/lab/root';
import { scratchFolder } from '@/e2e/lab/tether';
import { AGENT_PARTS, benchAgent } from './agent';
import { benchBundle } from './bundle';
import { cachedFolder } from './cache';
import { BenchCluster } from './cluster';
import { benchClusters, NODES_A_CLUSTER } from './clusters';
import { loadCluster } from './load';
import { count, markdownTable, type Measurement } from './measurement';
import { parseOptions, PARTS, type PartName } from './options';
import type { Comparison, Part, Run } from './part';
import { api } from './parts/api';
import { change } from './parts/change';
import { exposure } from './parts/exposure';
import { history } from './parts/history';
import { latency } from './parts/latency';
import { leads } from './parts/leads';
import { memory } from './parts/memory';
import { outage } from './parts/outage';
import { policy } from './parts/policy';
import { quiet } from './parts/quiet';
import { screen } from './parts/screen';
import { start } from './parts/start';
import { note, progressOf } from './progress';
import { benchScan } from './scan';

const NEEDS: Partial<Record<PartName, Need[]>> = {
  api: ['kubectl', 'jq'],
  start: ['kubectl'],
  screen: ['chromium'],
  latency: ['nodes', 'chromium'],
  ...Object.fromEntries(AGENT_PARTS.map((name) => [name, ['nodes', 'portmap', 'time']])),
  scan: ['nodes', 'busybox'],
  bundle: ['time'],
  quiet: ['nodes'],
};
const comparisons: Partial<Record<PartName, Comparison>> = { screen, change };
const parts: Partial<Record<PartName, Part>> = {
  api,
  start,
  latency,
  memory,
  quiet,
  history,
  exposure,
  policy,
  leads,
  outage,
};

// The control plane's garbage collector would take a core for seconds at a time, from a machine that Portlight has to share.
process.env.GOGC ??= '400';

const given = parseOptions();
if (!['dist', '.next/BUILD_ID'].every((path) => existsSync(join(ROOT, path)))) {
  note('Build Portlight first: npm run build');
  process.exit(2);
}
const options = { ...given, cache: given.cache ?? scratchFolder('bench').path };
const results = new Map<PartName, Measurement[]>();

function record(name: PartName, measurements: Measurement[]) {
  results.set(name, measurements);
  for (const { measure, value, met } of measurements) note(`${met ? 'met' : 'MISSED'}: ${measure}: ${value}`);
}

const unmeasured = (name: PartName, why: string) =>
  record(name, [{ measure: name, value: `not measured: ${why}`, target: '', met: false }]);

/** A part that fails is reported as not measured, and the others still run. */
async function attempt(name: PartName, work: (run: Run) => Promise<unknown>) {
  try {
    await work({ options, progress: progressOf(name) });
  } catch (error) {
    note(inspect(error));
    unmeasured(name, 'it failed');
  }
}

async function inCluster(size: number, work: (cluster: BenchCluster) => Promise<void>) {
  const progress = progressOf('cluster');
  const data = await cachedFolder(options.cache, `cluster-${size}`, (folder) => loadCluster(folder, size, progress));
  progress(`starting with ${count(size)} nodes`);
  const cluster = new BenchCluster(size);
  try {
    await cluster.start(data);
    await work(cluster);
  } finally {
    await cluster.stop();
  }
}

const chosen = PARTS.filter((name) => options.only?.includes(name) ?? true).filter((name) => {
  const lack = unmet('linux', 'control-plane', ...(NEEDS[name] ?? []));
  if (lack) unmeasured(name, lack);
  return !lack;
});

const agentParts = AGENT_PARTS.filter((name) => chosen.includes(name));
if (chosen.some((name) => parts[name] ?? comparisons[name])) {
  const compared = chosen.filter((name) => comparisons[name]);
  if (compared.length > 0) {
    await inCluster(options.small, async (cluster) => {
      for (const name of compared)
        await attempt(name, async (run) => (parts[name] = await comparisons[name]!(cluster, run)));
    });
  }
  await inCluster(options.large, async (cluster) => {
    for (const name of chosen.filter((each) => parts[each])) {
      await attempt(name, async (run) => record(name, await parts[name]!(cluster, run)));
    }
  });
}
if (chosen.includes('clusters')) {
  await inCluster(Math.min(NODES_A_CLUSTER, options.large), (cluster) =>
    attempt('clusters', async (run) => record('clusters', await benchClusters(cluster, run))),
  );
}
for (const name of agentParts) {
  await attempt(name, async ({ progress }) =>
    record(name, await benchAgent(name, { minutes: 5 * options.timeScale, progress })),
  );
}
if (chosen.includes('scan')) await attempt('scan', async ({ progress }) => record('scan', await benchScan(progress)));
if (chosen.includes('bundle'))
  await attempt('bundle', async ({ progress }) => record('bundle', await benchBundle(progress)));

const measurements = PARTS.flatMap((name) => results.get(name) ?? []);
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${count(totalmem() / 2 ** 30)} GiB`;
note('');
console.log(`${markdownTable(measurements)}\n\n${machine}, Node ${process.versions.node}.`);
process.exitCode = measurements.every(({ met }) => met) ? 0 : 1;
