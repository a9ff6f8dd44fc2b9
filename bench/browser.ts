import { chromium, type Browser, type Page } from '@playwright/test';
import playwrightConfig from '@/playwright.config';

const { launchOptions, viewport } = playwrightConfig.use!;

export async function withBrowser<T>(measure: (browser: Browser) => Promise<T>): Promise<T> {
  const browser = await chromium.launch(launchOptions);
  try {
    return await measure(browser);
  } finally {
    await browser.close();
  }
}

/** With an empty cache. */
export async function openPage(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(120_000);
  return page;
}

/** Gives the page's own time of the first frame that has the element. Playwright's locators poll too seldom for this. */
export async function untilDrawn(page: Page, selector: string): Promise<number> {
  const time = await page.waitForFunction((wanted) => document.querySelector(wanted) && performance.now(), selector);
  return (await time.jsonValue())!;
}
