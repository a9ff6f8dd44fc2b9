'use client';
import { ArrowRight, ServerOff } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Loaded } from '@/components/api/loaded';
import { useApi } from '@/components/api/query';
import { withParams } from '@/components/api/url';
import { FindingCard } from '@/components/findings/finding-card';
import { NodeSections } from '@/components/node/node-sections';
import { NodeFacts } from '@/components/node/node-facts';
import { usePortPages } from '@/components/node/port-pages';
import { Time } from '@/components/time/time';
import { ViewControls } from '@/components/timeline/controls';
import { FrozenTimeline } from '@/components/timeline/frozen-timeline';
import { Badge } from '@/components/ui/badge';
import { buttonClass } from '@/components/ui/button';
import { Select } from '@/components/ui/input';
import { Link } from '@/components/ui/link';
import { Card, Section } from '@/components/ui/section';
import { plural } from '@/lib/model/count';
import type { FrozenNode, ThenSummary } from '@/lib/model/incident-summary';
import type { NodeReport } from '@/lib/model/node-report';
import { incidentPath, nodePath, segment } from '@/lib/model/paths';
import type { NodeTimeline } from '@/lib/model/timeline';
import { withoutAge } from './fault-times';

export const FROZEN_NODE_ID = 'frozen-node';
const POLL_MS = 5000;

export function useFrozenNode() {
  const [name, setName] = useQueryState('node');
  const [, setPages] = usePortPages();
  return [name, (node: string) => void Promise.all([setPages(null), setName(node)])] as const;
}

type Props = { incident: ThenSummary; shownFindings: string[]; cluster?: string };

/** One of the incident's nodes in full. `cluster` is where it can be seen today, if anywhere. */
export function FrozenNodeSection({ incident: { id, nodes, nodeCount, asOf }, shownFindings, cluster }: Props) {
  const [chosen, choose] = useFrozenNode();
  const name = chosen ?? nodes[0] ?? '';
  const query = useApi(`${incidentPath(id)}/nodes/${segment<'node'>(name)}`, { enabled: !!name });
  const today = useApi(`${incidentPath(id)}/now/nodes/${segment<'node'>(name)}`, {
    enabled: !!name,
    poll: POLL_MS,
  }).data;
  if (!name) return null;

  const actions = (
    <>
      {nodeCount > 1 && (
        <Select
          aria-label="Node"
          value={name}
          onChange={({ target }) => choose(target.value)}
          className="w-full max-w-[min(32rem,100vw-2rem)] sm:w-auto"
        >
          {[...new Set([...nodes, name])].map((node) => (
            <option key={node}>{node}</option>
          ))}
        </Select>
      )}
      {today?.gone && (
        <Badge icon={ServerOff}>
          Deleted{' '}
          {today.deletedAt && (
            <>
              at <Time value={today.deletedAt} />
            </>
          )}
        </Badge>
      )}
      {cluster && today?.gone === false && (
        <Link href={nodePath(cluster, name)} className={buttonClass()}>
          Open it now <ArrowRight aria-hidden />
        </Link>
      )}
    </>
  );

  function sections({ report, findings, timeline }: FrozenNode) {
    const cards = findings
      .filter((finding) => !shownFindings.includes(finding.id))
      .map((finding) => <FindingCard key={finding.id} finding={withoutAge(finding)} asOf={asOf} />);
    if (report) return <Sockets report={report} timeline={timeline} asOf={asOf} findings={cards} />;
    return (
      <>
        {cards}
        <Card className="px-3 py-2 text-muted">
          The incident keeps the sockets of {plural(nodes.length, 'node')}, and of this one only its findings and its
          row in the matrix.{' '}
          {cluster && (
            <Link href={withParams(nodePath(cluster, name), { at: asOf })} className="link">
              Look it up in history
            </Link>
          )}
        </Card>
      </>
    );
  }

  return (
    <Section
      id={FROZEN_NODE_ID}
      title={<span className="text-lg wrap-anywhere">{name}</span>}
      hint={nodeCount > 1 ? `as it was, one of ${plural(nodeCount, 'node')}` : 'as it was'}
      actions={actions}
      className="mt-3 border-t border-line-strong pt-6"
    >
      <Loaded query={query}>{sections}</Loaded>
    </Section>
  );
}

type SocketsProps = { report: NodeReport; timeline?: NodeTimeline; asOf: string; findings: ReactNode };

function Sockets({ report, timeline, asOf, findings }: SocketsProps) {
  const [search, setSearch] = useQueryState('find', { defaultValue: '' });
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1 text-muted">
        <NodeFacts report={{ ...report, asOf, past: true }} live={false} />
      </div>
      <div className="mt-2 flex flex-col gap-5">
        <NodeSections
          report={report}
          asOf={asOf}
          search={search}
          onSearch={(text) => setSearch(text)}
          findings={findings}
          timeline={
            timeline && (
              <Section title="Timeline of the node" hint="Who held each port" actions={<ViewControls />}>
                <FrozenTimeline timeline={timeline} asOf={asOf} />
              </Section>
            )
          }
        />
      </div>
    </>
  );
}
