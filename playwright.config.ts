import { defineConfig } from '@playwright/test';
import { unmet } from './e2e/lab/needs';
import { tool } from './e2e/lab/tools';

export default defineConfig({
  testDir: 'e2e/specs',
  workers: 1,
  forbidOnly: process.env.CI === 'true',
  timeout: 180_000,
  expect: { timeout: 45_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 45_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      // Without a browser, the tests can still be listed and counted as skipped.
      executablePath: unmet('chromium') ? undefined : tool('chromium'),
      args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
    },
  },
});
