// A day of a 500-node fleet, through the server's own code on a fast clock. See docs/alerts.md.
import { join, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { pino } from 'pino';
import { ROOT } from '@/e2e/lab/root';
import { createMetrics } from '@/lib/api/metrics';
import type { Fleet } from '@/lib/fleet/fleet';
import { simulatedCluster } from '@/lib/fleet/simulated-cluster.fixture';
import { Notifier } from '@/lib/notify/notifier';
import type { Receiver } from '@/lib/notify/receivers/receiver';
import { Day, DAY, MINUTE } from './day';
import { FAULT_SECONDS, FAULTS, planFaults, RESTARTS, SET_ASIDE, startOf } from './faults';
import { SCRAPE_SECONDS, Scrapes, type Page } from './prometheus';
import { planRoutine } from './routine';

const PAGE_WITHIN = 3 * MINUTE;
const END_WITHIN = 7 * MINUTE;

const { values: flags } = parseArgs({
  options: { seed: { type: 'string', default: '17' }, compare: { type: 'string' } },
});
const nodes = Array.from({ length: 500 }, (_, index) => `node-${index}`);
const simulated = await simulatedCluster(nodes);
const day = new Day(simulated, Number(flags.seed));
console.log('Routine work:', planRoutine(day, nodes.slice(SET_ASIDE)));
planFaults(day, nodes);

const notified: Page[] = [];
const receiver: Receiver = {
  name: 'webhook',
  send: async ({ event, group }) =>
    void notified.push({ second: day.second, ended: event === 'ended', name: event, kind: group.kind }),
};

function startServer() {
  const { history, settings, now } = simulated;
  const clusters = [simulated.cluster!];
  const log = pino({ level: 'error' });
  const notifier = new Notifier({ history, clusters, receivers: [receiver], notifyAfterMs: 60_000, now, log });
  const fleet = { history, settings, clusters: () => clusters, receivers: () => notifier.receivers() };
  return { notifier, metrics: createMetrics(fleet as unknown as Fleet) };
}

const scrapes = new Scrapes();
let server: ReturnType<typeof startServer> | undefined = startServer();
while (day.second < DAY) {
  if (RESTARTS.includes(day.second)) {
    await server?.notifier.stop();
    await simulated.stop();
    server = undefined;
  } else if (RESTARTS.includes(day.second - MINUTE)) {
    await simulated.restart();
    server = startServer();
  }
  if (day.second % SCRAPE_SECONDS === 0) {
    scrapes.add(await server?.metrics.metrics());
    await simulated.history.flush();
    await nextTurn();
  }
  day.step();
  await simulated.pass(1);
  await server?.notifier.step();
  await server?.notifier.idle();
}
await simulated.history.close();

/** Prints how each fault fared, and tells whether each paged once and in time, and nothing else did. */
function judge(title: string, pages: Page[]): boolean {
  const explained = new Set<Page>();
  const rows = FAULTS.map((fault) => {
    const [start, end] = [startOf(fault), startOf(fault) + FAULT_SECONDS];
    const own = pages.filter(
      ({ second, kind }) => kind === fault.kind && second >= start && second <= end + END_WITHIN,
    );
    for (const page of own) explained.add(page);
    const [began, ended] = [own.find((page) => !page.ended), own.find((page) => page.ended)];
    const [delay, endDelay] = [began && began.second - start, ended && ended.second - end];
    const ok = own.length === 2 && delay! <= PAGE_WITHIN && endDelay! >= 0;
    return { fault: fault.name, 'paged after (s)': delay, 'ended after (s)': endDelay, ok };
  });
  const others = pages.filter((page) => !page.ended && !explained.has(page));
  console.log(`\n${title}`);
  console.table(rows);
  console.log(`Pages for routine work: ${others.length}`);
  for (const { second, name, kind = '' } of others.slice(0, 20))
    console.log(`  ${new Date(second * 1000).toISOString().slice(11, 19)} ${name} ${kind}`);
  return rows.every(({ ok }) => ok) && others.length === 0;
}

const results = [
  judge('Prometheus, on the shipped rules', await scrapes.pages(join(ROOT, 'deploy/chart/files/alerts.yaml'))),
  judge('Notifications', notified),
];
if (flags.compare) judge(`Prometheus, on ${flags.compare}`, await scrapes.pages(resolve(flags.compare)));
console.log(results.every(Boolean) ? '\nPassed' : '\nFailed');
process.exit(results.every(Boolean) ? 0 : 1);
