import { FunnelX, Server } from 'lucide-react';
import { FindingGroups } from '@/components/findings/finding-groups';
import { NodeLinks } from '@/components/findings/node-links';
import { EmptyState } from '@/components/ui/empty-state';
import { Card, Section } from '@/components/ui/section';
import type { PortSummaryResponse } from '@/lib/model/api';
import { plural } from '@/lib/model/count';
import { HolderList } from './holder-list';
import { ShareBar } from './share-bar';
import { sharesOf } from './shares';

type Props = { cluster: string; report: PortSummaryResponse; filtered: boolean };

export function PortSections({ cluster, report, filtered }: Props) {
  const { protocol, port, holders, groups, free, unknown, asOf } = report;
  const shares = sharesOf(report);
  const total = Object.values(shares).reduce((sum, { nodes }) => sum + nodes, 0);
  if (total === 0) {
    return (
      <Card>
        <EmptyState icon={filtered ? FunnelX : Server} title={filtered ? 'No node matches' : 'No nodes have been read'}>
          Without a node, nothing can be said about this port.
        </EmptyState>
      </Card>
    );
  }

  const nodeList = (title: string, meaning: string, { nodes, nodeCount }: typeof free) =>
    nodeCount > 0 && (
      <Section title={`${title} on ${plural(nodeCount, 'node')}`} hint={meaning}>
        <Card className="p-3">
          <NodeLinks
            list={title.toLowerCase()}
            cluster={cluster}
            nodes={nodes}
            nodeCount={nodeCount}
            port={{ protocol, port }}
          />
        </Card>
      </Section>
    );

  return (
    <>
      <ShareBar shares={shares} />
      {groups.length > 0 && (
        <Section title="Findings">
          <FindingGroups groups={groups} asOf={asOf} totalNodes={total} cluster={cluster} />
        </Section>
      )}
      {holders.length > 0 && (
        <Section title="Holders" hint="Nodes that use the port alike, odd ones first">
          <HolderList cluster={cluster} port={{ protocol, port }} holders={holders} />
        </Section>
      )}
      <div className="grid items-start gap-5 empty:hidden lg:auto-cols-fr lg:grid-flow-col">
        {nodeList('Free', 'Nothing holds, declares or forwards it', free)}
        {nodeList('Unknown', 'No fresh data, so it may be in use', unknown)}
      </div>
    </>
  );
}
