import { setTimeout as sleep } from 'node:timers/promises';
import { count, median, sample } from '../measurement';
import { atRate, BATCH_MS } from '../pace';
import { scaled, type Part } from '../part';
import { CLUSTER, expectCaughtUp, receive, residentMiB, withServer } from '../server';

const CHANGES_PER_SECOND = 50;
const VIEWERS = 20;
const LEVEL_WITHIN = 1.05;
/** With less of the load than this, the figure does not count. */
const LEAST_LOAD = 0.95;

export const memory: Part = (cluster, run) =>
  withServer(cluster, async (server) => {
    /** What an open Fleet screen asks for in one second. */
    const view = (turn: number) => {
      const second = Math.floor(turn / VIEWERS) + (turn % VIEWERS);
      const paths = [CLUSTER, `${CLUSTER}/matrix/summary`];
      if (second % 2 === 0) paths.push('/clusters');
      if (second % 5 === 0) paths.push(`${CLUSTER}/timeline`);
      return Promise.all(paths.map((path) => receive(server, path)));
    };

    const seconds = Math.max(3, scaled(600, run));
    const loads = [atRate(CHANGES_PER_SECOND, () => cluster.change(), BATCH_MS), atRate(VIEWERS, view)];
    const samples = await sample(seconds, async (second) => {
      await sleep(1000);
      const { now } = residentMiB(server);
      run.progress(`${second + 1} of ${seconds} s: ${count(now)} MiB`);
      return now;
    });
    const [changes, views] = await Promise.all(loads.map(async (load) => (await load.stop()).perSecond));
    await expectCaughtUp(server, cluster);

    const third = Math.floor(seconds / 3);
    const [middle, last] = [median(samples.slice(-2 * third, -third)), median(samples.slice(-third))];
    const { peak } = residentMiB(server);
    const loaded = changes! >= LEAST_LOAD * CHANGES_PER_SECOND && views! >= LEAST_LOAD * VIEWERS;
    return [
      {
        measure: `Server's peak memory at ${count(cluster.size)} nodes`,
        value: `${count(peak)} MiB`,
        target: 'at most 512 MiB',
        met: peak <= 512,
      },
      {
        measure: `Its memory over ${seconds} s of ${CHANGES_PER_SECOND} changes/s with ${VIEWERS} viewers`,
        value: `${count(middle)} MiB, then ${count(last)} MiB (${count(changes!)} changes/s and ${count(views!)} views/s reached)`,
        target: 'level',
        met: loaded && last <= LEVEL_WITHIN * middle,
      },
    ];
  });
