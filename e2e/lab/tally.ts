export type Tally = { passed: number; failed: number; skipped: number };

export type VitestReport = {
  testResults: { status: string; assertionResults: { status: string }[] }[];
};
export type PlaywrightReport = { stats: { expected: number; unexpected: number; flaky: number; skipped: number } };

export function sum(tallies: Partial<Tally>[]): Tally {
  const total = (outcome: keyof Tally) => tallies.reduce((count, tally) => count + (tally[outcome] ?? 0), 0);
  return { passed: total('passed'), failed: total('failed'), skipped: total('skipped') };
}

/** Vitest reports the tests behind a failed hook as skipped, and none for a file that does not load. Both are failures. */
export function tallyVitest({ testResults }: VitestReport): Tally {
  return sum(
    testResults.map(({ status, assertionResults: tests }) => {
      const [passed = 0, failed = 0] = ['passed', 'failed'].map(
        (outcome) => tests.filter((test) => test.status === outcome).length,
      );
      const skipped = tests.length - passed - failed;
      return status === 'failed' && !failed ? { passed, failed: skipped || 1 } : { passed, failed, skipped };
    }),
  );
}

export function tallyPlaywright({ stats }: PlaywrightReport): Tally {
  return { passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped };
}

export const formatTally = ({ passed, failed, skipped }: Tally) =>
  `${passed} passed, ${failed} failed, ${skipped} skipped`;
