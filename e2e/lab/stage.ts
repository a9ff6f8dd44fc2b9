import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ROOT } from './root';
import { sum, type Tally } from './tally';

/** One part of `npm test`. Its output waits in `output` until it is read, so that stages can run side by side. */
export class Stage {
  readonly output = new PassThrough();
  seconds = 0;
  tally = sum([]);

  constructor(
    readonly name: string,
    private readonly work: (stage: Stage) => Promise<Partial<Tally>>,
  ) {}

  async run() {
    const began = performance.now();
    this.output.write(`\n== ${this.name}\n`);
    // The heading is printed before work that blocks.
    await nextTurn();
    try {
      this.tally = sum([await this.work(this)]);
    } catch (error) {
      this.tally = sum([{ failed: 1 }]);
      this.output.write(`${(error as Error).message}\n`);
    }
    this.seconds = Math.round((performance.now() - began) / 1000);
    this.output.end();
  }

  async succeeds([program, ...args]: string[], env?: object): Promise<boolean> {
    const child = spawn(program!, args, {
      cwd: ROOT,
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    // Not piped, since a full pipe would hold the program up.
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => this.output.write(chunk));
    const [code] = await once(child, 'close');
    return code === 0;
  }
}

/** Runs the lanes side by side and the stages of each in turn. Prints as if all had run in turn. */
export async function runLanes(lanes: Stage[][]) {
  const running = lanes.map(async (lane) => {
    for (const stage of lane) await stage.run();
  });
  for (const { output } of lanes.flat()) for await (const chunk of output) process.stdout.write(chunk);
  await Promise.all(running);
}
