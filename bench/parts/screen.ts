import type { Browser, Page } from '@playwright/test';
import { openPage, untilDrawn, withBrowser } from '../browser';
import type { BenchCluster } from '../cluster';
import { count, duration, median, sample, times } from '../measurement';
import { atRate } from '../pace';
import { scaled, type Comparison, type Run } from '../part';
import { CLUSTER, withServer } from '../server';

const CELL = '[role=gridcell][data-state]';
const ABOUT_A_SECOND_MS = 1250;
const FILTERS = { Node: 'ip-10-100-0-1', Labels: 'karpenter.sh/nodepool=batch', Port: '10256', Owner: 'ingress-d1' };

async function usableMs(browser: Browser, url: string, run: Run): Promise<number> {
  const loads = await sample(1 + scaled(7, run), async (index) => {
    run.progress(`page load ${index + 1}`);
    const page = await openPage(browser);
    await page.goto(url, { waitUntil: 'commit' });
    return untilDrawn(page, CELL).finally(() => page.close());
  });
  // The first also loads the page's code into the server.
  return median(loads.slice(1));
}

async function scroll(page: Page) {
  const grid = page.getByRole('grid');
  await grid.hover();
  // Small steps as from a wheel, then leaps as from the scroll bar, then sideways.
  for (const [x, y] of [
    [0, 120],
    [0, 4000],
    [200, 0],
    [-200, -4000],
  ] as const) {
    for (let step = 0; step < 30; step++) {
      await page.mouse.wheel(x, y);
      await page.waitForTimeout(30);
    }
    if (y > 0 && (await grid.evaluate((element) => element.scrollTop)) === 0)
      throw new Error('The grid did not scroll');
  }
}

async function filter(page: Page) {
  for (const [name, text] of Object.entries(FILTERS)) {
    const field = page.getByRole('search').getByRole('textbox', { name });
    const answered = page.waitForResponse((reply) => [...new URL(reply.url()).searchParams.values()].includes(text));
    await field.pressSequentially(text, { delay: 80 });
    await answered;
    await page.waitForTimeout(500);
    await field.clear();
    await page.waitForTimeout(1000);
  }
}

/** Zero if there was none over 50 ms, which is the least that the browser reports. */
async function longestTaskMs(browser: Browser, url: string, cluster: BenchCluster): Promise<number> {
  const page = await openPage(browser);
  await page.goto(`${url}?unfold=all`);
  await untilDrawn(page, CELL);
  // The timeline's chart is the last part of the page to load.
  await untilDrawn(page, '.recharts-cartesian-grid');
  const rows = Number(await page.getByRole('grid').getAttribute('aria-rowcount'));
  if (rows < cluster.size) throw new Error(`Only ${rows} rows are unfolded`);
  const tasks = await page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map((task) => task.duration))).observe({
      type: 'longtask',
    });
    return durations;
  });
  const changes = atRate(2, () => cluster.change());
  await scroll(page)
    .then(() => filter(page))
    .finally(changes.stop);
  return Math.max(0, ...(await tasks.jsonValue()));
}

const onFleetScreen = <T>(cluster: BenchCluster, measure: (browser: Browser, url: string) => Promise<T>) =>
  withServer(cluster, (server) => withBrowser((browser) => measure(browser, server.url + CLUSTER)));

export const screen: Comparison = async (small, smallRun) => {
  const smallMs = await onFleetScreen(small, (browser, url) => usableMs(browser, url, smallRun));
  return (large, run) =>
    onFleetScreen(large, async (browser, url) => {
      const ms = await usableMs(browser, url, run);
      run.progress('scrolling and filtering');
      const taskMs = await longestTaskMs(browser, url, large);
      return [
        {
          measure: `Fleet screen usable, ${count(large.size)} nodes against ${count(small.size)}`,
          value: `${times(ms / smallMs)} (${duration(ms)} against ${duration(smallMs)})`,
          target: 'at most 1.5×, and about a second',
          met: ms <= 1.5 * smallMs && ms <= ABOUT_A_SECOND_MS,
        },
        {
          measure: 'Longest task while scrolling and filtering, every row unfolded',
          value: taskMs > 0 ? duration(taskMs) : 'under 50 ms',
          target: 'at most 100 ms',
          met: taskMs <= 100,
        },
      ];
    });
};
