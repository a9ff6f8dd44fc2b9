// What the screens and the command ask of the server in the `outage` part.
import type { PortlightServer } from '@/e2e/lab/serve';
import type { ClusterSummary } from '@/lib/model/cluster';
import type { Import } from '@/lib/model/import';
import type { MemberPage, ThenSummary } from '@/lib/model/incident-summary';
import type { CheckResult } from '@/lib/model/preflight';
import { toTime } from '@/lib/model/primitives';
import { crowdedPort, fleetListing, rivalWorkloads } from './large-inputs';
import { median, percentile, sample, timed } from './measurement';
import { scaled, type Run } from './part';
import { CLUSTER, fetchBytes } from './server';

async function post<T>({ url }: PortlightServer, path: string, content: FormData | object): Promise<T> {
  const json = { body: JSON.stringify(content), headers: { 'content-type': 'application/json' } };
  const request = content instanceof FormData ? { body: content } : json;
  const response = await fetch(`${url}/api/v1${path}`, { method: 'POST', ...request });
  if (!response.ok) throw new Error(`POST ${path}: ${response.status} ${await response.text()}`);
  return response.json();
}

async function screenBytes(server: PortlightServer, paths: string[]) {
  const sizes = await Promise.all(['/session', '/clusters', ...paths].map((path) => fetchBytes(server, path)));
  return sizes.reduce((sum, size) => sum + size);
}

export const fleetViewBytes = (server: PortlightServer) =>
  screenBytes(server, [CLUSTER, `${CLUSTER}/matrix/summary`, `${CLUSTER}/timeline`]);

export async function createIncident(server: PortlightServer): Promise<string> {
  const { groups } = await server.api<{ groups: { id: string }[] }>(`${CLUSTER}/groups`);
  const incident = { cluster: 'lab', title: 'kube-proxy runs twice', groups: groups.map(({ id }) => id) };
  return `/incidents/${(await post<{ id: string }>(server, '/incidents', incident)).id}`;
}

/** Fails unless the incident's pages lead to every faulty node, and the last of them can be opened. */
export async function incidentBytes(server: PortlightServer, incident: string, faulty: number) {
  const { nodes } = await server.api<ThenSummary>(`${incident}/summary`);
  const parts = ['summary', 'now/summary', 'now/matrix', 'members?limit=25', `nodes/${nodes[0]}`];
  const bytes = await screenBytes(
    server,
    parts.map((part) => `${incident}/${part}`),
  );

  const reached = new Set<string | null>();
  for (let cursor: string | undefined = ''; cursor !== undefined;) {
    const page: MemberPage = await server.api(`${incident}/members?limit=500${cursor && `&cursor=${cursor}`}`);
    for (const { node } of page.members) reached.add(node);
    cursor = page.next;
  }
  if (reached.size !== faulty) throw new Error(`The incident leads to ${reached.size} of ${faulty} nodes`);
  await fetchBytes(server, `${incident}/nodes/${[...reached].at(-1)}`);
  return bytes;
}

/** At moments since `from`, each asked for once. The first finds nothing decoded by an earlier one. */
export async function pastPortMs(server: PortlightServer, from: number, run: Run) {
  const samples = await sample(scaled(20, run), () => {
    const at = toTime(Math.round(from + Math.random() * (Date.now() - from)));
    return timed(() => fetchBytes(server, `${CLUSTER}/ports/tcp/10256/summary?at=${at}`));
  });
  return { firstMs: samples[0]!, p95Ms: percentile(samples, 95) };
}

export const checkRivals = (
  server: PortlightServer,
  { kind, workloads, ports }: { kind: string; workloads: number; ports: number },
) =>
  timed(async () => {
    const { findings } = await post<CheckResult>(server, `${CLUSTER}/check`, rivalWorkloads(kind, workloads, ports));
    if (findings.length === 0) throw new Error(`The check found no collision among ${workloads} of ${kind}`);
  });

/** Uploads a file and opens it, as the Import screen does. */
async function importAndOpen(server: PortlightServer, file: File) {
  const form = new FormData();
  form.append('files', file);
  const { cluster } = await post<Import>(server, '/imports', form);
  await fetchBytes(server, `/clusters/${cluster}/matrix/summary`);
  const { findings } = await server.api<ClusterSummary>(`/clusters/${cluster}`);
  if (findings.critical + findings.warning === 0) throw new Error(`${file.name} was read without its fault`);
}

export async function importCrowdedPort(server: PortlightServer, count: number) {
  const file = new File([crowdedPort(count)], 'crowded.txt');
  // The first ones also start and warm the workers.
  const samples = await sample(7, () => timed(() => importAndOpen(server, file)));
  return median(samples.slice(2));
}

export function importFleet(
  server: PortlightServer,
  nodes: number,
  during: (what: string, work: () => Promise<void>) => Promise<void>,
) {
  const file = new File([fleetListing(nodes)], 'fleet.txt');
  return during(`an import of ${(file.size / 2 ** 20).toFixed(1)} MiB`, () => importAndOpen(server, file));
}
