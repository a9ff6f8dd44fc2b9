import type { BenchCluster } from './cluster';
import type { Measurement, Progress } from './measurement';
import type { Options } from './options';

export type Run = { options: Options & { cache: string }; progress: Progress };

/** Measures the smaller cluster, and gives the part that compares the larger one with it. */
export type Comparison = (small: BenchCluster, run: Run) => Promise<Part>;
export type Part = (cluster: BenchCluster, run: Run) => Promise<Measurement[]>;

/** A duration or a number of samples, shrunk for a trial run. */
export const scaled = (amount: number, { options }: Run) => Math.ceil(amount * options.timeScale);
