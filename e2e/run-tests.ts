import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildCommand } from './lab/build';
import { unmet, type Need } from './lab/needs';
import { runLanes, Stage } from './lab/stage';
import { formatTally, sum, tallyPlaywright, tallyVitest, type Tally } from './lab/tally';
import { scratchFolder } from './lab/tether';
import { TOOLS } from './lab/tool-list';
import { tool } from './lab/tools';

const ONLY_FOR_LONG_RUNS = [
  'helm-3',
  'helm-4',
  'node-24',
  'actionlint',
  'docker-registry',
  'buildah',
  'mmdebstrap',
  'mke2fs',
  'qemu',
];
/** Installed before any test runs, since nothing can be downloaded from the tests' own network. */
const NEEDS = ['nodes', ...Object.keys(TOOLS).filter((name) => !ONLY_FOR_LONG_RUNS.includes(name))] as Need[];
const strict = process.env.CI === 'true';
const reports = scratchFolder('reports');
const lacking = new Set<string>();

/** A server without a kubeconfig reads and probes the sockets around it. Where possible, those are only the tests' own. */
function withOwnNetwork(command: string[]): string[] {
  if (unmet('nodes')) return command;
  return [tool('unshare'), '--net', 'sh', '-c', '"$0" link set lo up && exec "$@"', tool('ip'), ...command];
}

const check = (script: string) =>
  new Stage(script, async (stage) =>
    (await stage.succeeds(['npm', 'run', '--silent', script])) ? { passed: 1 } : { failed: 1 },
  );

/** A runner that fails with no test to blame, as on an unhandled error, still counts as a failure. */
function counted<Report>(succeeded: boolean, file: string, count: (report: Report) => Tally): Tally {
  const tally = existsSync(file) ? count(JSON.parse(readFileSync(file, 'utf8'))) : sum([{ failed: 1 }]);
  return succeeded ? tally : { ...tally, failed: tally.failed || 1 };
}

const vitest = (project: string) =>
  new Stage(project, async (stage) => {
    const file = join(reports.path, `${project}.json`);
    const reporting = ['--reporter=default', '--reporter=json', `--outputFile.json=${file}`];
    const command = withOwnNetwork(['npx', 'vitest', 'run', `--project=${project}`, ...reporting]);
    return counted(await stage.succeeds(command), file, tallyVitest);
  });

const browser = new Stage('browser', async (stage) => {
  const file = join(reports.path, 'browser.json');
  const flags = unmet('chromium') ? ['--list', '--reporter=json'] : ['--reporter=list,json'];
  const command = withOwnNetwork(['npx', 'playwright', 'test', ...flags]);
  return counted(await stage.succeeds(command, { PLAYWRIGHT_JSON_OUTPUT_FILE: file }), file, tallyPlaywright);
});

const tools = new Stage('tools', async () => {
  for (const reason of NEEDS.flatMap((need) => unmet(need) ?? [])) lacking.add(reason);
  // An install that has just failed would fail again in every test file.
  if (lacking.size) process.env.LAB_INSTALL = 'false';
  return { failed: strict ? lacking.size : 0 };
});
const build = new Stage('build', async (stage) => ({ failed: (await stage.succeeds(buildCommand())) ? 0 : 1 }));
await runLanes([[tools, build]]);

// An API server then starts with about a third less processor time.
Object.assign(process.env, { GOGC: '400', GOMAXPROCS: '1' });
// The system tests mostly wait, which leaves the processors to the other lane.
const [lint, types, unit] = [check('lint'), check('types'), vitest('unit')];
const lanes = build.tally.failed
  ? [[lint, types, unit]]
  : [
      [lint, browser],
      [vitest('system'), unit, types],
    ];
await runLanes(lanes);

console.log();
const stages = [tools, build, ...lanes.flat()];
for (const { name, seconds, tally } of stages) {
  const result = tally.passed + tally.failed + tally.skipped ? formatTally(tally) : 'done';
  console.log(`${name.padEnd(8)} ${String(seconds).padStart(4)} s   ${result}`);
}
console.log(`${'in all'.padEnd(8)} ${process.uptime().toFixed().padStart(4)} s`);
const total = sum(stages.map(({ tally }) => tally));
if (build.tally.failed) console.log('\nThe system and browser tests did not run, because the build failed.');
if (lacking.size) console.log(['\nTests that need the following were not run:', ...lacking].join('\n- '));
if (strict && total.skipped) console.log('\nWith CI=true, a skipped test fails the run.');
console.log(`\n${formatTally(total)}`);
process.exitCode = total.failed || (strict && total.skipped) ? 1 : 0;
