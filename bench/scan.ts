import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Namespaces } from '@/e2e/lab/namespaces';
import { run } from '@/e2e/lab/program';
import { ROOT } from '@/e2e/lab/root';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';
import { Catalog } from '@/lib/catalog/catalog';
import { readScriptResult } from '@/lib/scan/script-result';
import { scanScript } from '@/lib/scan/script';
import { cpuMs } from './agent-usage';
import { count, duration, median, sample, timed, type Measurement, type Progress } from './measurement';

const SMALL = { processes: 300, connections: 2000 };
const GROWTH = 10;
const LISTENERS = 60;
const RUNS = 5;

/** The script's median time and CPU time under each shell, on a node of this size. */
async function timeScript(shells: string[][], factor: number, progress: Progress) {
  const catalog = new Catalog();
  const script = scanScript(catalog);
  const sizes = [SMALL.processes * factor, SMALL.connections * factor, LISTENERS];
  progress(`starting ${count(sizes[0]!)} processes`);
  const node = await Namespaces.create('measured');
  try {
    await node.run([tool('ip'), 'link', 'set', 'lo', 'up']);
    const load = await node.start([tool('perl'), join(ROOT, 'bench/agent-load.pl'), ...sizes.map(String)]);
    await load.untilOutput(/ready/);
    const times = [];
    for (const shell of shells) {
      const scan = () => node.run([...shell, '-c', script]);
      const { spec, unseen } = readScriptResult({ output: Buffer.from(await scan()) }, catalog);
      const owned = spec?.listeners.filter(({ owners }) => owners.length > 0).length ?? 0;
      if (owned < LISTENERS) throw new Error(unseen ?? `The scan found only ${owned} listeners with owners`);
      const stat = () => node.run(['sh', '-c', '"$@" > /dev/null; cat /proc/$$/stat', 'sh', ...shell, '-c', script]);
      times.push({
        ms: median(await sample(RUNS, () => timed(scan))),
        cpu: median((await sample(RUNS, stat)).map(cpuMs)),
      });
    }
    return times;
  } finally {
    await node.stop();
  }
}

export async function benchScan(progress: Progress): Promise<Measurement[]> {
  const bin = join(scratchFolder('busybox').path, 'bin');
  mkdirSync(bin);
  await run(tool('busybox'), ['--install', '-s', bin]);
  const shells = { BusyBox: ['env', `PATH=${bin}`, 'sh'], "the host's sh and tools": ['sh'] };
  const small = await timeScript(Object.values(shells), 1, progress);
  const large = await timeScript(Object.values(shells), GROWTH, progress);
  return Object.keys(shells).flatMap((name, index) => {
    const [before, after] = [small[index]!, large[index]!];
    return [
      {
        measure: `The scan's script with ${name}, at ${SMALL.processes} processes and ${count(SMALL.connections)} sockets`,
        value: duration(before.ms),
        target: 'at most 2 s',
        met: before.ms <= 2000,
      },
      {
        measure: `Its CPU time at ${GROWTH} times both`,
        value: `${(after.cpu / before.cpu).toFixed(1)}×: ${duration(after.cpu)} against ${duration(before.cpu)}`,
        target: `at most ${GROWTH}×`,
        met: after.cpu <= GROWTH * before.cpu,
      },
    ];
  });
}
