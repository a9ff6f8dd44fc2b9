export type Measurement = { measure: string; value: string; target: string; met: boolean };

export type Progress = (text: string) => void;

/** By nearest rank. */
export const percentile = (samples: number[], percent: number) =>
  samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1]!;

export const median = (samples: number[]) => percentile(samples, 50);

/** How many milliseconds some work takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Takes samples one after another. */
export async function sample<T>(count: number, take: (index: number) => Promise<T>): Promise<T[]> {
  const samples = [];
  for (let index = 0; index < count; index++) samples.push(await take(index));
  return samples;
}

export const count = (number: number) => Math.round(number).toLocaleString('en-US');
export const duration = (ms: number) =>
  ms < 1000 ? `${ms.toFixed(ms < 20 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`;
export const times = (ratio: number) => `${ratio < 10 ? ratio.toFixed(2) : count(ratio)}×`;

export const markdownTable = (measurements: Measurement[]) =>
  [
    ['Measure', 'Result', 'Target', 'Met'],
    ['---', '---', '---', '---'],
    ...measurements.map(({ measure, value, target, met }) => [measure, value, target, met ? 'yes' : '**no**']),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');

export const mebibytes = (mib: number) => `${count(mib)} MiB`;

export const atMost = (
  measure: string,
  value: number,
  limit: number,
  show: (value: number) => string,
): Measurement => ({
  measure,
  value: show(value),
  target: `at most ${show(limit)}`,
  met: value <= limit,
});
