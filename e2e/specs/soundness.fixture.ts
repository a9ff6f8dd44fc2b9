import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';

const LOOKS = [
  ['light', 1440],
  ['dark', 390],
];

/** Checks what is on screen in both looks, which spares loading it twice. */
export async function expectSound(page, part = 'html') {
  for (const [colorScheme, width] of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await expect(page.locator('html')).toHaveCSS('color-scheme', new RegExp(colorScheme));
    await page.waitForFunction(() => document.getAnimations().length === 0);
    await expect.poll(() => page.evaluate(scrollingSideways), `${page.url()} at ${width}px`).toEqual([]);

    // There are no frames, so axe needs no second page in which to join their results.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    const { violations } = await axe.include(part).analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.map(({ id, nodes }) => `${page.url()} in ${colorScheme}, ${id}: ${nodes[0].html}`)).toEqual([]);
  }
}

/** Of the page and its tables. Only the matrix may. */
const scrollingSideways = () =>
  [...document.querySelectorAll('html, :has(> table)')]
    .filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)
    .map(({ ariaLabel, tagName }) => ariaLabel ?? tagName);
