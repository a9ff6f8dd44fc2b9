import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { startServer, type PortlightServer } from '@/e2e/lab/serve';
import { waitFor } from '@/e2e/lab/wait';
import type { ClusterSummary } from '@/lib/model/cluster';
import type { BenchCluster } from './cluster';
import { nodeName } from './fleet-objects';
import { workerPort } from './fleet-table';

export const CLUSTER = '/clusters/lab';

export const launchServer = (cluster: BenchCluster, flags: string[] = []) =>
  startServer({ kubeconfig: cluster.plane.kubeconfig, flags: ['--silent-after', '90s', ...flags] });

/** A figure counts only from a server that shows every node as live, and exactly the faults that were planted. */
export function expectWholeFleet(server: PortlightServer, cluster: BenchCluster) {
  return waitFor('the server to show the whole fleet', async () => {
    const summary = await server.api<ClusterSummary>(CLUSTER);
    const { connection, sight, findings } = summary;
    const faults = findings.critical + findings.warning;
    if (connection.state === 'connected' && sight.live >= cluster.size && faults === cluster.faultyNodes) return true;
    throw new Error(`Expected ${cluster.faultyNodes} faults in ${JSON.stringify(summary)}`);
  });
}

/** Makes one more change and waits until it shows, so that all before it have been taken in. */
export async function expectCaughtUp(server: PortlightServer, cluster: BenchCluster) {
  const { index, revision } = await cluster.change();
  await waitFor('the last change', async () => {
    const { listeners } = await server.api<{ listeners: { port: number }[] }>(`${CLUSTER}/nodes/${nodeName(index)}`);
    return listeners.some(({ port }) => port === workerPort(index, revision));
  });
}

/** A timeline with an end waits until history holds that moment. */
export const untilRecorded = (server: PortlightServer) =>
  server.api(`${CLUSTER}/timeline?to=${new Date().toISOString()}`);

/** Runs a measurement against a new server that has finished starting. It must be right both before and after. */
export async function withServer<T>(
  cluster: BenchCluster,
  measure: (server: PortlightServer) => Promise<T>,
  flags?: string[],
): Promise<T> {
  const server = await launchServer(cluster, flags);
  try {
    await expectWholeFleet(server, cluster);
    await untilRecorded(server);
    const result = await measure(server);
    await expectWholeFleet(server, cluster);
    return result;
  } finally {
    await server.stop();
  }
}

/** The size of a successful reply once it is decompressed. */
export async function fetchBytes(server: PortlightServer, path: string): Promise<number> {
  const response = await fetch(`${server.url}/api/v1${path}`);
  if (!response.ok) throw new Error(`GET ${path}: ${response.status} ${await response.text()}`);
  return (await response.arrayBuffer()).byteLength;
}

/** Takes a compressed reply as a browser does, and leaves out the work of the viewer's own machine. */
export async function receive(server: PortlightServer, path: string) {
  const [reply] = await once(
    get(`${server.url}/api/v1${path}`, { headers: { 'accept-encoding': 'gzip' } }),
    'response',
  );
  await once(reply.resume(), 'end');
  if (reply.statusCode !== 200) throw new Error(`GET ${path}: ${reply.statusCode}`);
}

export function residentMiB({ program }: PortlightServer): { now: number; peak: number } {
  const status = readFileSync(`/proc/${program.child.pid}/status`, 'utf8');
  const field = (name: string) => Number(new RegExp(`${name}:\\s+(\\d+)`).exec(status)![1]) / 1024;
  return { now: field('VmRSS'), peak: field('VmHWM') };
}

export async function cpuMs({ url }: PortlightServer): Promise<number> {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  return Number(/^process_cpu_seconds_total (\S+)/m.exec(metrics)![1]) * 1000;
}
