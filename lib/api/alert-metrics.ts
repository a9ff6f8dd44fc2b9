import type { Catalog } from '@/lib/catalog/catalog';
import type { WatchedCluster } from '@/lib/fleet/watched-cluster';
import { compareSeverity, type Finding } from '@/lib/model/finding';
import type { Group } from '@/lib/model/group';
import { portKey } from '@/lib/model/port';
import { listGroups } from '@/lib/views/finding-groups';
import { asLines, chatSafe, detailsOf, owningNamespace, sidesOf } from '@/lib/views/group-facts';
import { commonOf } from '@/lib/views/leads/common';

/** Any process on any node can make a new group, so only this many of a cluster's get a series of their own. */
const MAX_LABELLED_GROUPS = 50;
const MAX_DESCRIPTION = 2000;

/** The worst, and of those the oldest. If size decided, a growing group could push another out and resolve its alert. */
export const labelledGroups = (findings: Finding[]): Group[] =>
  listGroups(findings)
    .sort((a, b) => compareSeverity(a, b) || (a.since ?? '').localeCompare(b.since ?? '') || a.id.localeCompare(b.id))
    .slice(0, MAX_LABELLED_GROUPS);

type GroupLabels = { namespace: string; title: string; description: string; nodeCount: number };

/** What /metrics, which has no sign-in, says unasked: the port, and the names of programs only from the catalog. */
function publicText({ example }: Group, catalog: Catalog) {
  const port = example.ports[0] && portKey(example.ports[0]);
  const { holder, loser } = sidesOf(example);
  const nameOf = (name: string | undefined) => catalog.named(name)?.name ?? 'another program';
  const title =
    port && holder && loser
      ? `${nameOf(holder)} takes ${port} from ${catalog.named(loser)?.name ?? 'a workload'}`
      : `${example.kind} (${catalog.named(example.component)?.name ?? 'other'})${port ? ` on ${port}` : ''}`;
  return { title, description: '' };
}

/** The labels of one cluster's alerting groups. A new value is a new series, so they change only with a group's size. */
export class AlertLabels {
  private known = new Map<string, GroupLabels>();

  constructor(private readonly cluster: WatchedCluster) {}

  async of(alerting: Finding[], catalog: Catalog, withDetails: boolean): Promise<Map<string, GroupLabels>> {
    const { cluster } = this;
    const next = new Map<string, GroupLabels>();
    for (const group of labelledGroups(alerting)) {
      const { id, example, nodeCount } = group;
      const before = this.known.get(id);
      if (before?.nodeCount === nodeCount) {
        next.set(id, before);
        continue;
      }
      // It is a part of the alert's identity, so it stays what it was when the group began to alert.
      const namespace =
        before?.namespace ?? owningNamespace(example, cluster.state.records.get(example.node ?? '')?.view) ?? '';
      const text = withDetails ? await this.fullText(group, namespace) : publicText(group, catalog);
      next.set(id, { namespace, nodeCount, ...text });
    }
    return (this.known = next);
  }

  private async fullText(group: Group, namespace: string) {
    const common = await commonOf(await this.cluster.snapshot(), group.id);
    const details = detailsOf({ group, ...sidesOf(group.example), namespace, common });
    return { title: chatSafe(group.title), description: asLines(details).slice(0, MAX_DESCRIPTION) };
  }
}
