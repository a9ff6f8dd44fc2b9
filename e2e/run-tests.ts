import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildWhatChanged } from './lab/build';
import { unmet, type Need } from './lab/needs';
import { ROOT } from './lab/root';
import { formatTally, sum, tallyPlaywright, tallyVitest, type Tally } from './lab/tally';
import { scratchFolder } from './lab/tether';

const NEEDS: Need[] = ['control-plane', 'nodes', 'chromium', 'kubectl', 'helm', 'promtool', 'initdb', 'postgres', 'jq'];
const strict = process.env.CI === 'true';
const reports = scratchFolder('reports');
const lacking = new Set<string>();
const stages: { name: string; seconds: number; tally: Tally }[] = [];

function stage(name: string, run: () => Partial<Tally>): Tally {
  console.log(`\n== ${name}`);
  const began = performance.now();
  let tally = sum([{ failed: 1 }]);
  try {
    tally = sum([run()]);
  } catch (error) {
    console.error((error as Error).message);
  }
  stages.push({ name, seconds: Math.round((performance.now() - began) / 1000), tally });
  return tally;
}

function succeeds(command: string, args: string[], env?: object): boolean {
  // An install that has just failed would fail again in every test file.
  const options = { cwd: ROOT, env: { ...process.env, ...(lacking.size > 0 && { LAB_INSTALL: 'false' }), ...env } };
  return spawnSync(command, args, { ...options, stdio: 'inherit' }).status === 0;
}

const check = (script: string) => (succeeds('npm', ['run', '--silent', script]) ? { passed: 1 } : { failed: 1 });

/** A runner that fails with no test to blame, as on an unhandled error, still counts as a failure. */
function counted<Report>(succeeded: boolean, file: string, count: (report: Report) => Tally): Tally {
  const tally = existsSync(file) ? count(JSON.parse(readFileSync(file, 'utf8'))) : sum([{ failed: 1 }]);
  return succeeded ? tally : { ...tally, failed: tally.failed || 1 };
}

function vitest(project: string) {
  const file = join(reports.path, `${project}.json`);
  const reporting = ['--reporter=default', '--reporter=json', `--outputFile.json=${file}`];
  return counted(succeeds('npx', ['vitest', 'run', `--project=${project}`, ...reporting]), file, tallyVitest);
}

function playwright() {
  const file = join(reports.path, 'browser.json');
  const flags = unmet('chromium') ? ['--list', '--reporter=json'] : ['--reporter=list,json'];
  const succeeded = succeeds('npx', ['playwright', 'test', ...flags], { PLAYWRIGHT_JSON_OUTPUT_FILE: file });
  return counted(succeeded, file, tallyPlaywright);
}

stage('tools', () => {
  for (const reason of NEEDS.flatMap((need) => unmet(need) ?? [])) lacking.add(reason);
  return { failed: strict ? lacking.size : 0 };
});
const build = stage('build', () => {
  buildWhatChanged();
  return {};
});
stage('lint', () => check('lint'));
stage('types', () => check('types'));
stage('unit', () => vitest('unit'));
if (!build.failed) {
  stage('system', () => vitest('system'));
  stage('browser', playwright);
}

console.log();
for (const { name, seconds, tally } of stages) {
  const result = tally.passed + tally.failed + tally.skipped ? formatTally(tally) : 'done';
  console.log(`${name.padEnd(8)} ${String(seconds).padStart(4)} s   ${result}`);
}
const total = sum(stages.map(({ tally }) => tally));
if (build.failed) console.log('\nThe system and browser tests did not run, because the build failed.');
if (lacking.size) console.log(['\nTests that need the following were not run:', ...lacking].join('\n- '));
if (strict && total.skipped) console.log('\nWith CI=true, a skipped test fails the run.');
console.log(`\n${formatTally(total)}`);
process.exitCode = total.failed || (strict && total.skipped) ? 1 : 0;
