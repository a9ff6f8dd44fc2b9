import { collectDefaultMetrics, Counter, Gauge, Registry } from 'prom-client';
import type { Fleet } from '@/lib/fleet/fleet';
import { isUnseen } from '@/lib/fleet/routine-work';
import type { WatchedCluster } from '@/lib/fleet/watched-cluster';
import { connectionSchema, historyStatusSchema, type ReceiverStatus } from '@/lib/model/cluster';
import type { Finding } from '@/lib/model/finding';
import { AlertLabels, labelledGroups } from './alert-metrics';

type Sample = [labels: Record<string, string>, value: number];
type Samples = Sample[] | Promise<Sample[]>;

const FINDING_LABELS = ['kind', 'component', 'severity'];

/** No label comes from a node or a process, except with `details`. */
export function createMetrics(fleet: Fleet, details = false): Registry {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });

  function gauge(name: string, help: string, labelNames: string[], samples: () => Samples) {
    new (name.endsWith('_total') ? Counter : Gauge)({
      name: `portlight_${name}`,
      help,
      labelNames,
      registers: [registry],
      async collect(this: Counter) {
        const collected = await samples();
        this.reset();
        for (const [labels, value] of collected) this.inc(labels, value);
      },
    });
  }

  // The demo's faults must never page anyone.
  const clusterGauge = (
    name: string,
    help: string,
    labelNames: string[],
    samples: (cluster: WatchedCluster) => Samples,
  ) =>
    gauge(name, help, ['cluster', ...labelNames], async () => {
      const all: Sample[] = [];
      for (const cluster of fleet.clusters().filter((each) => each.summary().source !== 'demo'))
        for (const [labels, value] of await samples(cluster)) all.push([{ cluster: cluster.name, ...labels }, value]);
      return all;
    });

  const findingsIn = (cluster: WatchedCluster, state: Finding['state']) =>
    cluster.state.findings().filter((finding) => finding.state === state);
  const labelsOf = ({ kind, component, severity }: Finding) => ({
    kind,
    component: fleet.settings.catalog.named(component)?.name ?? 'other',
    severity,
  });
  const findingGauge = (name: string, state: Finding['state']) =>
    clusterGauge(name, `Findings that are ${state}.`, FINDING_LABELS, (cluster) =>
      findingsIn(cluster, state).map((finding) => [labelsOf(finding), 1]),
    );
  const oneOf = (states: string[], current: string) =>
    states.map((state): Sample => [{ state }, Number(state === current)]);

  findingGauge('findings', 'open');
  findingGauge('findings_silenced', 'silenced');
  clusterGauge('group_findings', 'Open findings, by group.', ['group', ...FINDING_LABELS], (cluster) => {
    const open = findingsIn(cluster, 'open');
    const labelled = new Set(labelledGroups(open).map(({ id }) => id));
    return open.map((found) => [{ group: labelled.has(found.group) ? found.group : '', ...labelsOf(found) }, 1]);
  });

  const alertLabels = new WeakMap<WatchedCluster, AlertLabels>();
  async function alertsOf(cluster: WatchedCluster) {
    const labels = alertLabels.get(cluster) ?? new AlertLabels(cluster);
    alertLabels.set(cluster, labels);
    const findings = cluster.state.alerting();
    return { findings, groups: await labels.of(findings, fleet.settings.catalog, details) };
  }
  const alertingLabels = ['group', ...FINDING_LABELS, 'owner_namespace'];
  clusterGauge('group_alerting', 'Findings that are worth a page, by group.', alertingLabels, async (cluster) => {
    const { findings, groups } = await alertsOf(cluster);
    return findings.map((found) => {
      const labels = groups.get(found.group);
      return [{ group: labels ? found.group : '', ...labelsOf(found), owner_namespace: labels?.namespace ?? '' }, 1];
    });
  });
  clusterGauge(
    'group_info',
    "1, with the text of a group's alert.",
    ['group', 'title', 'description'],
    async (cluster) =>
      Array.from((await alertsOf(cluster)).groups, ([group, { title, description }]) => [
        { group, title, description },
        1,
      ]),
  );
  clusterGauge(
    'nodes_unseen',
    'Nodes that should have a readable socket table by now, and have none.',
    [],
    (cluster) => [[{}, [...cluster.state.nodes()].filter(({ view }) => isUnseen(view, fleet.history.now())).length]],
  );
  clusterGauge('nodes', 'Nodes, by where their sockets come from.', ['sight'], (cluster) =>
    Object.entries(cluster.summary().sight).map(([sight, count]) => [{ sight }, count]),
  );
  clusterGauge('agents_stale', 'Nodes whose agent has gone silent.', [], (cluster) => [
    [{}, cluster.summary().sight.stale],
  ]);
  clusterGauge('watch_state', "1 for the state of the connection to the cluster's API server.", ['state'], (cluster) =>
    oneOf(connectionSchema.shape.state.options, cluster.summary().connection.state),
  );
  gauge('history_state', "1 for the state of this replica's history.", ['state'], () =>
    oneOf(historyStatusSchema.shape.state.options, fleet.history.status().state),
  );
  gauge('policy_broken', '1 while the policy file cannot be read, and the last good one is in use.', [], () => [
    [{}, Number(fleet.policyProblem !== undefined)],
  ]);

  const receiverGauge = (name: string, help: string, valueOf: (receiver: ReceiverStatus) => number) =>
    gauge(name, help, ['receiver'], () =>
      (fleet.receivers?.() ?? []).map((each) => [{ receiver: each.name }, valueOf(each)]),
    );
  receiverGauge('receiver_failing', '1 while the last attempt to notify a receiver has failed.', ({ failure }) =>
    Number(Boolean(failure)),
  );
  receiverGauge('notifications_waiting', 'Notifications that a receiver has yet to take.', ({ waiting }) => waiting);
  receiverGauge('notifications_sent_total', 'Notifications that a receiver took.', ({ sent }) => sent);
  receiverGauge('notifications_dropped_total', 'Notifications that were given up.', ({ dropped }) => dropped);
  return registry;
}
