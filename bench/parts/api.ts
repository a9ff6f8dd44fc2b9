import { queryWithJq } from '../kubectl';
import { count, duration, median, percentile, sample, timed, times } from '../measurement';
import { scaled, type Part } from '../part';
import { CLUSTER, expectCaughtUp, fetchBytes, withServer } from '../server';

export const api: Part = (cluster, run) =>
  withServer(cluster, async (server) => {
    const ask = async () =>
      (await fetchBytes(server, `${CLUSTER}/matrix`)) + (await fetchBytes(server, `${CLUSTER}/findings`));
    const bytes = await ask();
    const samples = await sample(scaled(100, run), async (index) => {
      run.progress(`request ${index + 1}`);
      // So that no answer comes from a cache.
      await expectCaughtUp(server, cluster);
      return timed(ask);
    });

    let baselineBytes = 0;
    const baselines = await sample(scaled(3, run), (index) =>
      timed(async () => {
        run.progress(`kubectl and jq, run ${index + 1}`);
        const answer = await queryWithJq(cluster.plane);
        if (answer.rows !== cluster.size) throw new Error(`jq found ${answer.rows} of ${cluster.size} nodes`);
        baselineBytes = answer.bytes;
      }),
    );

    const [ms, baselineMs] = [percentile(samples, 95), median(baselines)];
    return [
      {
        measure: `Matrix and findings at ${count(cluster.size)} nodes (p95), against kubectl and jq`,
        value: `${times(baselineMs / ms)} faster (${duration(ms)} against ${duration(baselineMs)})`,
        target: '100× faster',
        met: baselineMs / ms >= 100,
      },
      {
        measure: "Their first response, against kubectl's output",
        value: `1/${count(baselineBytes / bytes)} (${count(bytes / 1000)} kB against ${count(baselineBytes / 1000)} kB)`,
        target: 'at most 1/100',
        met: bytes <= baselineBytes / 100,
      },
    ];
  });
