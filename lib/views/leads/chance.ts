// Fisher's exact test: if a fault picked its nodes blindly, how often would this many of them share a value?

/** Of `faultyTotal` and `healthyTotal` nodes, so many have a value. */
export type Counts = { faulty: number; healthy: number; faultyTotal: number; healthyTotal: number };

const logFactorials = [0];
function logFactorial(n: number): number {
  for (let next = logFactorials.length; next <= n; next++)
    logFactorials.push(logFactorials[next - 1]! + Math.log(next));
  return logFactorials[n]!;
}
const logChoose = (n: number, k: number) => logFactorial(n) - logFactorial(k) - logFactorial(n - k);
const logSum = (a: number, b: number) => Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));

/** Equal chances that were summed in another order differ by rounding. */
export const ROUNDING = 1e-9;

/** A rare value on a few of the faulty nodes, or one that healthy nodes have nearly as often, explains little. */
export const separates = ({ faulty, healthy, faultyTotal, healthyTotal }: Counts) =>
  faulty >= Math.max(faultyTotal / 2, Math.min(faultyTotal, 2)) &&
  faulty / faultyTotal - healthy / healthyTotal >= 0.25;

/** Every way to spread a value's nodes that `separates`, the most extreme first, with the log of the chance of it or a more extreme one. */
function* spreads({ faulty: seen, healthy, faultyTotal, healthyTotal }: Counts) {
  const having = seen + healthy;
  const all = logChoose(faultyTotal + healthyTotal, having);
  let logChance = -Infinity;
  for (let faulty = Math.min(having, faultyTotal); having - faulty <= healthyTotal; faulty--) {
    if (!separates({ faulty, healthy: having - faulty, faultyTotal, healthyTotal })) return;
    logChance = logSum(logChance, logChoose(faultyTotal, faulty) + logChoose(healthyTotal, having - faulty) - all);
    yield { faulty, logChance };
  }
}

/** A log, since in a large fleet the chance is too small for a number. It is 0 for a value that does not separate. */
export function logChanceOf(counts: Counts): number {
  for (const { faulty, logChance } of spreads(counts)) if (faulty === counts.faulty) return logChance;
  return 0;
}

/**
 * Whether the chance that any of the values tried would look this good is within `limit`. Bonferroni's bound counts each value
 * in full. This counts only what each could reach, which in a small cluster is nothing for most of them.
 */
export function isBeyondChance(logChance: number, tried: Counts[], limit: number): boolean {
  if (Math.exp(logChance) > limit) return false;
  if (Math.exp(logChance) * tried.length <= limit) return true;
  let sum = 0;
  for (const counts of tried) {
    let reached = -Infinity;
    for (const spread of spreads(counts)) {
      if (spread.logChance > logChance + ROUNDING) break;
      reached = spread.logChance;
    }
    if ((sum += Math.exp(reached)) > limit) return false;
  }
  return true;
}
