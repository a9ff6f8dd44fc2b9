import { Check, ChevronsUpDown, ClipboardPaste, LayoutGrid } from 'lucide-react';
import { isImport, useClusters } from '@/components/api/query';
import { CONNECTION_STYLES, SEVERITY_STYLES } from '@/components/status/styles';
import { StatusBadge, StatusIcon } from '@/components/status/status';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { LongName } from '@/components/ui/long-name';
import { Menu, MenuItem, MenuLabel } from '@/components/ui/menu';
import type { ClusterSummary, Connection } from '@/lib/model/cluster';
import { formatCount, plural } from '@/lib/model/count';
import { clusterPath } from '@/lib/model/paths';

/** A dot while connected, since a tick beside a cluster would read as "healthy". */
function ConnectionIcon({ state }: Pick<Connection, 'state'>) {
  if (state !== 'connected') return <StatusIcon status={CONNECTION_STYLES[state]} />;
  return <span role="img" aria-label="Connected" className="mx-1.25 size-1.5 shrink-0 rounded-full bg-ok" />;
}

function FaultCount({ findings: { critical, warning } }: ClusterSummary) {
  if (critical + warning === 0) return null;
  return (
    <StatusBadge status={SEVERITY_STYLES[critical ? 'critical' : 'warning']}>
      {formatCount(critical + warning)}
      <span className="sr-only"> open faults</span>
    </StatusBadge>
  );
}

function subtitleOf({ connection, nodes, source }: ClusterSummary) {
  const state = source === 'demo' ? 'Recording' : CONNECTION_STYLES[connection.state].label;
  return `${state} · ${plural(nodes, 'node')}`;
}

export function ClusterSwitcher({ current }: { current?: string }) {
  const { data, isError } = useClusters();
  // While the server is unreachable, the last connection states that it gave cannot be trusted.
  const clusters = (data?.clusters ?? []).map((cluster): ClusterSummary =>
    isError ? { ...cluster, connection: { state: 'lost', problems: [] } } : cluster,
  );
  const state = clusters.find(({ name }) => name === current)?.connection.state;
  const imported = current !== undefined && isImport(current);
  return (
    <Menu
      align="start"
      trigger={
        <Button className="max-w-64 min-w-0 shrink!" icon={imported ? ClipboardPaste : undefined}>
          {state && <ConnectionIcon state={state} />}
          <span className="sr-only">Cluster: </span>
          <LongName name={imported ? 'Import' : (current ?? 'Clusters')} />
          <ChevronsUpDown aria-hidden className="text-muted" />
        </Button>
      }
    >
      <MenuLabel>Clusters</MenuLabel>
      {clusters.map((cluster) => (
        <MenuItem key={cluster.name}>
          <Link href={clusterPath(cluster.name)} className="min-w-64 py-1.5">
            <ConnectionIcon state={cluster.connection.state} />
            <span className="flex min-w-0 flex-1 flex-col">
              <LongName name={cluster.name} className="font-medium" />
              <span className="text-xs text-muted">{subtitleOf(cluster)}</span>
            </span>
            <FaultCount {...cluster} />
            <Check aria-hidden className={cluster.name === current ? 'size-4' : 'invisible size-4'} />
          </Link>
        </MenuItem>
      ))}
      <MenuItem>
        <Link href="/clusters">
          <LayoutGrid aria-hidden className="size-4 text-muted" />
          All clusters
        </Link>
      </MenuItem>
    </Menu>
  );
}
