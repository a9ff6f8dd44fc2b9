import { test as base } from '@playwright/test';
import { startLab, type Lab } from './lab';
import { startServer, type PortlightServer } from './serve';

type Shared = {
  sharedLab: Lab;
  /** Watches the shared lab as the cluster `lab`. */
  server: PortlightServer;
  /** Has the cluster `demo`, and needs neither root nor a lab. */
  demo: PortlightServer;
};

const shared = { scope: 'worker', timeout: 180_000 } as const;

/** Each shared fixture starts when a test first asks for it, and serves all later ones. */
export const test = base.extend<{ lab: Lab }, Shared>({
  sharedLab: [
    async ({}, use) => {
      const lab = await startLab();
      await use(lab);
      await lab.stop();
    },
    shared,
  ],
  server: [
    async ({ sharedLab }, use) => {
      const server = await startServer({ kubeconfig: sharedLab.plane.kubeconfig });
      await use(server);
      await server.stop();
    },
    shared,
  ],
  demo: [
    async ({}, use) => {
      const server = await startServer({ flags: ['--demo', '--grace', '30s', '--silent-after', '90s'] });
      await use(server);
      await server.stop();
    },
    shared,
  ],
  /** The shared lab. The nodes that a test adds are removed after it. */
  lab: async ({ sharedLab }, use) => {
    await use(sharedLab);
    await sharedLab.removeNodes();
  },
});

export { expect } from '@playwright/test';
