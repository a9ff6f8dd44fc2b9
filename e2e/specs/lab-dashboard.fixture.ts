import type { Page } from '@playwright/test';
import { expect, test as base } from '@/e2e/lab/fixtures';
import type { Lab } from '@/e2e/lab/lab';
import type { NodeOptions } from '@/e2e/lab/node';
import type { PortlightServer } from '@/e2e/lab/serve';
import type { NodeResponse } from '@/lib/model/api';
import type { Finding, FindingKind } from '@/lib/model/finding';

/** The cluster `lab`, as one server's API and pages show it. */
export class LabDashboard {
  constructor(
    readonly lab: Lab,
    readonly server: PortlightServer,
    readonly page: Page,
  ) {}

  /** A node whose agent runs. */
  async addNode(name: string, options?: NodeOptions) {
    const node = await this.lab.addNode(name, options);
    return { node, agent: await node.startAgent() };
  }

  /** A node with an agent and a kube-proxy, once the server has seen that it is healthy. */
  async addHealthyNode(name: string, version?: '1.17') {
    const node = await this.lab.addNode(name);
    const proxy = await node.startKubeProxy({ version });
    const agent = await node.startAgent();
    await this.expectHealthy(name);
    return { node, agent, proxy };
  }

  report(node: string, query = '') {
    return this.server.api<NodeResponse>(`/clusters/lab/nodes/${node}${query}`);
  }

  /** Waits until the node's only finding is an open one of this kind that passes `check`, and gives it. */
  async onlyFinding(node: string, kind: FindingKind, check?: (finding: Finding) => void): Promise<Finding> {
    let findings: Finding[] = [];
    await eventually(async () => {
      ({ findings } = await this.report(node));
      expect(findings).toMatchObject([{ kind, state: 'open', node }]);
      check?.(findings[0]!);
    });
    return findings[0]!;
  }

  async expectHealthy(node: string) {
    await eventually(async () => {
      const { sight, findings, cells } = await this.report(node);
      expect({ sight, findings }).toEqual({ sight: 'live', findings: [] });
      expect(cells).toContainEqual(
        expect.objectContaining({ port: 10256, state: 'owned', owners: ['kube-proxy'], probe: 'healthy' }),
      );
    });
  }

  /** Healthy now, and without a finding at any time since it was added. */
  async expectStayedQuiet(node: string, since: Date) {
    await this.expectHealthy(node);
    const path = `/clusters/lab/nodes/${node}/timeline?from=${since.toISOString()}`;
    expect(await this.server.api(path)).toMatchObject({ findings: [] });
  }

  async openFleet(query = '') {
    await this.page.goto(`${this.server.url}/clusters/lab${query}`);
  }

  async openNode(node: string, query = '') {
    await this.page.goto(`${this.server.url}/clusters/lab/nodes/${node}${query}`);
  }

  get findings() {
    return this.page.getByRole('region', { name: 'Findings', exact: true });
  }

  card({ title }: Finding) {
    return this.page.getByRole('article', { name: title, exact: true });
  }

  /** The matrix's cell, whose name goes on with its state and owners. */
  cell(node: string, port: string, state = '') {
    return this.page.getByRole('gridcell', { name: `${port} on ${node}: ${state}` });
  }

  banner(text: string) {
    return this.page.getByRole('alert').filter({ hasText: text });
  }
}

export const eventually = (assertions: () => Promise<void>) =>
  expect(assertions).toPass({ timeout: 90_000, intervals: [250] });

let witnesses = 0;

export const test = base.extend<{ dashboard: LabDashboard; witness: string }>({
  dashboard: ({ lab, server, page }, use) => use(new LabDashboard(lab, server, page)),
  /** A healthy peer. The test fails if a finding opens on it at any time. */
  witness: async ({ dashboard }, use) => {
    const name = `healthy-${++witnesses}`;
    const since = new Date();
    await dashboard.addHealthyNode(name);
    await use(name);
    await dashboard.expectStayedQuiet(name, since);
  },
});

export { expect };
