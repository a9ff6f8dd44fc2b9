import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import type { ControlPlane } from '@/e2e/lab/control-plane';
import { startServer } from '@/e2e/lab/serve';
import { waitFor } from '@/e2e/lab/wait';
import type { Connection } from '@/lib/model/cluster';
import { SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import { leaseObject, nodeObject, tableObject } from './watch-objects.fixture';

const PATIENCE = { timeout: 120_000, interval: 200 };

/** Repeats some work until the returned function is called. A failed round is skipped. */
function repeat(everyMs: number, work: () => Promise<unknown>) {
  let running = true;
  const ended = (async () => {
    while (running) await Promise.all([work().catch(() => {}), sleep(everyMs)]);
  })();
  return () => {
    running = false;
    return ended;
  };
}

/** Healthy nodes, with the writes that their agents would make. */
export function healthyFleet(plane: ControlPlane) {
  const beating = new Set<string>();
  return {
    stop: repeat(1000, () => Promise.all([...beating].map((name) => plane.api.apply(leaseObject(name))))),
    async add(name: string, appPorts?: number[]) {
      beating.add(name);
      for (const object of [nodeObject(name), tableObject(name, appPorts), leaseObject(name)])
        await plane.api.apply(object);
    },
    async remove(name: string) {
      beating.delete(name);
      for (const object of [nodeObject(name), tableObject(name), leaseObject(name)]) await plane.api.delete(object);
    },
  };
}

type Sockets = { listeners: { port: number }[] };
const portsOf = ({ listeners }: Sockets) => listeners.map(({ port }) => port).sort((a, b) => a - b);

async function liveNodesIn(plane: ControlPlane) {
  type Tables = { items: { metadata: { name: string }; spec: Sockets }[] };
  const { items } = await plane.api.get<Tables>(SOCKET_TABLES_PATH);
  return Object.fromEntries(
    items.map(({ metadata, spec }) => [metadata.name, { sight: 'live', ports: portsOf(spec) }]),
  );
}

/** Reads one cluster through a server's HTTP API, and notes every finding that it shows until the test ends. */
export function observe(url: string, cluster = 'lab') {
  const get = async (path: string) => (await fetch(`${url}/api/v1/clusters/${cluster}${path}`)).json();
  const findings = new Set<string>();
  const noteFindings = async () => {
    for (const { kind, node } of (await get('/findings?state=all')).findings) findings.add(`${kind} on ${node}`);
  };
  onTestFinished(repeat(100, noteFindings));

  async function nodes() {
    const names: string[] = (await get('/matrix')).rows.flatMap((row: { nodes: string[] }) => row.nodes);
    const reports = await Promise.all(names.map((name) => get(`/nodes/${name}`)));
    return Object.fromEntries(reports.map((report) => [report.name, { sight: report.sight, ports: portsOf(report) }]));
  }

  const until = (state: Connection['state'], cause?: string): Promise<Connection> =>
    waitFor(`${state} ${cause ?? ''}`, async () => {
      const connection: Connection = (await get('')).connection;
      return connection.state === state && (!cause || connection.problems[0]?.cause === cause) && connection;
    });

  return {
    get,
    nodes,
    until,
    /** The view ends equal to the cluster's, and no finding was shown on the way. */
    async expectRecovery(plane: ControlPlane) {
      await until('connected');
      await expect.poll(nodes, PATIENCE).toEqual(await liveNodesIn(plane));
      await noteFindings();
      expect([...findings]).toEqual([]);
    },
  };
}

/** Runs the built server until the test ends. */
export async function serve(kubeconfig: string, ...flags: string[]) {
  const server = await startServer({ kubeconfig, flags });
  onTestFinished(() => server.stop());
  return server.url;
}
