import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import type { Fleet } from '@/lib/fleet/fleet';
import type { WatchedCluster } from '@/lib/fleet/watched-cluster';
import { connectionSchema, historyStatusSchema } from '@/lib/model/cluster';
import { compareSeverity, type Finding } from '@/lib/model/finding';
import { listGroups } from '@/lib/views/finding-groups';

type Sample = [labels: Record<string, string>, value: number];

const FINDING_LABELS = ['kind', 'component', 'severity'];
/** Any process on any node can make a new group, so only this many of a cluster's get a series of their own. */
const MAX_LABELLED_GROUPS = 50;

/** The worst, and of those the oldest. If size decided, a growing group could push another out and resolve its alert. */
function labelledGroups(findings: Finding[]): Set<string> {
  const groups = listGroups(findings).sort(
    (a, b) => compareSeverity(a, b) || (a.since ?? '').localeCompare(b.since ?? '') || a.id.localeCompare(b.id),
  );
  return new Set(groups.slice(0, MAX_LABELLED_GROUPS).map(({ id }) => id));
}

/** Every label is a group's id, or comes from the configuration, the catalog or a fixed list: never from a node or a process. */
export function createMetrics(fleet: Fleet): Registry {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });

  function gauge(name: string, help: string, labelNames: string[], samples: () => Sample[]) {
    new Gauge({
      name: `portlight_${name}`,
      help,
      labelNames,
      registers: [registry],
      collect() {
        this.reset();
        for (const [labels, value] of samples()) this.inc(labels, value);
      },
    });
  }

  // The demo's faults must never page anyone.
  const clusterGauge = (
    name: string,
    help: string,
    labelNames: string[],
    samples: (cluster: WatchedCluster) => Sample[],
  ) =>
    gauge(name, help, ['cluster', ...labelNames], () =>
      fleet
        .clusters()
        .filter((cluster) => cluster.summary().source !== 'demo')
        .flatMap((cluster) =>
          samples(cluster).map(([labels, value]): Sample => [{ cluster: cluster.name, ...labels }, value]),
        ),
    );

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
    const labelled = labelledGroups(open);
    return open.map((found) => [{ group: labelled.has(found.group) ? found.group : '', ...labelsOf(found) }, 1]);
  });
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
  return registry;
}
