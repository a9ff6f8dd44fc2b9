import { defineConfig } from '@playwright/test';
import { unmet } from './e2e/lab/needs';
import { tool } from './e2e/lab/tools';

/** Each window would load its address bar's popups, at a second of processor time a test. */
const COSTLY_FEATURES = 'WebUIOmniboxPopup,WebUIOmniboxAimPopup';
/** The flag replaces Playwright's own, of which these keep the browser off the network and let a new page take input at once. */
const USUAL_FEATURES =
  'AimEnabled,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch';

export default defineConfig({
  testDir: 'e2e/specs',
  // Each has its own lab and servers.
  workers: 2,
  forbidOnly: process.env.CI === 'true',
  timeout: 180_000,
  expect: { timeout: 45_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 45_000,
    screenshot: 'only-on-failure',
    // Drawn without a GPU, a pulsing placeholder slows the very page that it waits for.
    contextOptions: { reducedMotion: 'reduce' },
    launchOptions: {
      // Without a browser, the tests can still be listed and counted as skipped.
      executablePath: unmet('chromium') ? undefined : tool('chromium'),
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
        '--disable-quic',
        '--disable-gpu',
        `--disable-features=${COSTLY_FEATURES},${USUAL_FEATURES}`,
      ],
    },
  },
});
