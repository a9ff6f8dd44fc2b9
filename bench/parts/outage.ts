import { PortlightServer } from '@/e2e/lab/serve';
import { waitFor } from '@/e2e/lab/wait';
import type { ClusterSummary } from '@/lib/model/cluster';
import type { BenchCluster } from '../cluster';
import { faultOf, widespreadFaultOf } from '../fleet-table';
import { atMost, count, duration, mebibytes, times, type Measurement } from '../measurement';
import {
  checkRivals,
  createIncident,
  fleetViewBytes,
  importCrowdedPort,
  importFleet,
  incidentBytes,
  pastPortMs,
} from '../outage-requests';
import type { Part, Run } from '../part';
import { whileProbing } from '../probing';
import { note } from '../progress';
import { CLUSTER, expectWholeFleet, fetchBytes, residentMiB, untilRecorded } from '../server';

const LONGEST_WAIT_MS = 250;
const MOST_MIB = 512;
const CHECKS = [
  { what: '100 Deployments on one hostPort', kind: 'Deployment', workloads: 100, ports: 1 },
  { what: 'two DaemonSets that share 1,000 hostPorts', kind: 'DaemonSet', workloads: 2, ports: 1000 },
];

const kilobytes = (bytes: number) => `${count(bytes / 1000)} kB`;

async function measure(server: PortlightServer, ready: Promise<void>, cluster: BenchCluster, run: Run) {
  const rows: Measurement[] = [];
  const mostOfWorkers: string[] = [];
  async function during<T>(what: string, work: () => Promise<T>): Promise<T> {
    const { waitMs, serverMiB, workersMiB, result } = await whileProbing(server, work);
    note(`${what}: /healthz ${duration(waitMs)}, server ${count(serverMiB)} MiB, workers ${count(workersMiB)} MiB`);
    rows.push(atMost(`Longest wait of \`/healthz\` during ${what}`, waitMs, LONGEST_WAIT_MS, duration));
    mostOfWorkers.push(count(workersMiB));
    return result;
  }
  const shownAndRecorded = () => expectWholeFleet(server, cluster).then(() => untilRecorded(server));
  const changeFaults = (faults: typeof faultOf) => cluster.setFaults(faults).then(shownAndRecorded);

  await during('the start and the first diagnosis', () => ready.then(shownAndRecorded));
  const recordedFrom = Date.now();
  const faulty = cluster.faultyNodes;
  const viewBytes = await fleetViewBytes(server);
  const incident = await during("an incident's creation", () => createIncident(server));
  const opened = await during("the incident's opening", () => incidentBytes(server, incident, faulty));
  rows.push(
    atMost(`Bytes to open the incident, with its ${count(faulty)} nodes reachable`, opened, 500_000, kilobytes),
  );
  const port = await during('the Port screen with `?at=`', () => pastPortMs(server, recordedFrom, run));
  rows.push(atMost('Port screen with `?at=` (p95)', port.p95Ms, 500, duration));
  rows.push(atMost('The first of those requests', port.firstMs, 500, duration));

  await during('an export of every port', () => fetchBytes(server, `${CLUSTER}/ports?format=csv`));

  for (const { what, ...rivals } of CHECKS) {
    const ms = await during(`\`check\` of ${what}`, () => checkRivals(server, rivals));
    rows.push(atMost(`\`check\` of ${what}`, ms, 5000, duration));
  }
  const [fewMs, manyMs] = [await importCrowdedPort(server, 100), await importCrowdedPort(server, 1000)];
  const growth = atMost('An import of 1,000 pods and processes on one port, against 100', manyMs / fewMs, 15, times);
  rows.push({ ...growth, value: `${growth.value} (${duration(manyMs)} against ${duration(fewMs)})` });
  await importFleet(server, cluster.size, during);
  const importMiB = mostOfWorkers.at(-1);

  await during("the fault's end", () => changeFaults(faultOf));
  const usualBytes = await fleetViewBytes(server);
  const view = atMost("Bytes for the Fleet screen's first view, against 1% faulty", viewBytes / usualBytes, 2, times);
  rows.push({ ...view, value: `${view.value} (${kilobytes(viewBytes)} against ${kilobytes(usualBytes)})` });
  await during(`the fault's onset on ${count(faulty)} nodes`, () => changeFaults(widespreadFaultOf));
  await during('every agent going silent', async () => {
    await cluster.stopAgents();
    const allSilent = async () => (await server.api<ClusterSummary>(CLUSTER)).sight.stale === cluster.size;
    await waitFor('every agent to count as silent', allSilent).then(() => untilRecorded(server));
  });

  const memory = atMost("Server's peak memory through all this", residentMiB(server).peak, MOST_MIB, mebibytes);
  return [...rows, { ...memory, value: `${memory.value}, and ${importMiB} MiB in workers during the import` }];
}

/** Takes one server through a fault on most nodes. It is the last part: it stops the agents. */
export const outage: Part = async (cluster, run) => {
  await cluster.setFaults(widespreadFaultOf);
  const server = new PortlightServer({ kubeconfig: cluster.plane.kubeconfig, flags: ['--silent-after', '60s'] });
  try {
    const ready = server.restart();
    await Promise.race([ready, waitFor('the server to listen', () => server.url)]);
    return await measure(server, ready, cluster, run);
  } finally {
    await server.stop();
  }
};
