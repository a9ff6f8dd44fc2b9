import { FunnelX, Server } from 'lucide-react';
import { Matrix } from '@/components/matrix/matrix';
import { useAt } from '@/components/time/at';
import { LastSeen } from '@/components/time/last-seen';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { ExportMenu } from '@/components/ui/export-menu';
import { Card, Section } from '@/components/ui/section';
import type { MatrixSummaryResponse } from '@/lib/model/api';
import { formatCount, plural } from '@/lib/model/count';
import { exportsOf } from './exports';
import { FilterBar } from './filter-bar';
import { useFilters, type Filters } from './filters';

type Props = {
  cluster: string;
  matrix: MatrixSummaryResponse;
  applied: Filters;
  refusal?: string;
  current: boolean;
  lastSeenAt?: string;
};

function NoRows({ totalNodes, current }: { totalNodes: number; current: boolean }) {
  const [, setFilters] = useFilters();
  if (totalNodes > 0) {
    const showAll = <Button onClick={() => setFilters(null)}>Show all nodes</Button>;
    return (
      <EmptyState icon={FunnelX} title="No node matches" action={showAll}>
        The filters hide {totalNodes === 1 ? 'the only node' : `all ${plural(totalNodes, 'node')}`}.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={Server} title={current ? 'There are no nodes' : 'No nodes have been read'}>
      {current ? 'A node appears here as soon as it joins.' : 'They appear here as soon as the cluster answers.'}
    </EmptyState>
  );
}

export function FleetPorts({ cluster, matrix, applied, refusal, current, lastSeenAt }: Props) {
  const [at] = useAt();
  const { totalNodes, shownNodes, rows, columns, asOf } = matrix;
  const hint = [
    shownNodes < totalNodes
      ? `${formatCount(shownNodes)} of ${plural(totalNodes, 'node')}`
      : plural(totalNodes, 'node'),
    rows.length < shownNodes && ` in ${plural(rows.length, 'row')}`,
    `, ${plural(columns.length, 'port')}`,
  ];
  const exports = <ExportMenu size="sm" links={exportsOf(cluster, applied, at)} />;
  return (
    <Section title="Ports" hint={hint.filter(Boolean).join('')} actions={exports}>
      <FilterBar refusal={refusal} />
      {lastSeenAt && <LastSeen at={lastSeenAt} />}
      {rows.length > 0 ? (
        <Matrix matrix={matrix} asOf={asOf} cluster={cluster} outdated={!!lastSeenAt} />
      ) : (
        <Card>
          <NoRows totalNodes={totalNodes} current={current} />
        </Card>
      )}
    </Section>
  );
}
