import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import type { Fleet } from '@/lib/fleet/fleet';
import type { WatchedCluster } from '@/lib/fleet/watched-cluster';
import { connectionSchema, historyStatusSchema } from '@/lib/model/cluster';
import type { Finding } from '@/lib/model/finding';

type Sample = [labels: Record<string, string>, value: number];

/** Every label is drawn from the configuration, the catalog or a fixed list, never from a node or a process. */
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

  const findingGauge = (name: string, state: Finding['state']) =>
    clusterGauge(name, `Findings that are ${state}.`, ['kind', 'component', 'severity'], (cluster) =>
      cluster.state
        .findings()
        .filter((finding) => finding.state === state)
        .map(({ kind, component, severity }) => [
          { kind, component: fleet.settings.catalog.named(component)?.name ?? 'other', severity },
          1,
        ]),
    );
  const oneOf = (states: string[], current: string) =>
    states.map((state): Sample => [{ state }, Number(state === current)]);

  findingGauge('findings', 'open');
  findingGauge('findings_silenced', 'silenced');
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
