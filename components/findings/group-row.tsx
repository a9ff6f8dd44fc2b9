import clsx from 'clsx';
import { ArrowRight, ChevronRight } from 'lucide-react';
import { SEVERITY_STYLES } from '@/components/status/styles';
import { StatusIcon } from '@/components/status/status';
import { MomentLink } from '@/components/time/at';
import { Age } from '@/components/time/time';
import { LongName } from '@/components/ui/long-name';
import { formatCount, plural } from '@/lib/model/count';
import type { GroupInState } from '@/lib/model/group';
import { groupPath } from '@/lib/model/paths';
import { GroupActions } from './finding-actions';
import { FindingBody } from './finding-body';
import { findingPath } from './finding-path';
import { FindingTags } from './finding-tags';
import { GroupLeads } from './leads';
import { NodeLinks } from './node-links';

type Props = {
  group: GroupInState;
  asOf: string;
  totalNodes: number;
  cluster: string;
  open: boolean;
  onToggle: () => void;
};

/** One group in one line, which opens to its first finding in full. */
export function GroupRow({ group, asOf, totalNodes, cluster, open, onToggle }: Props) {
  const { example, since, nodeCount, findingCount, firstNodes } = group;
  const extent = nodeCount
    ? totalNodes > 1 && `on ${formatCount(nodeCount)} of ${plural(totalNodes, 'node')}`
    : `for ${plural(findingCount, 'workload')}`;
  return (
    <li>
      <div className={clsx('flex items-center hover:bg-subtle', open && 'bg-subtle')}>
        <button
          type="button"
          aria-expanded={open}
          onClick={onToggle}
          className="flex min-w-0 flex-1 items-start gap-2 px-3 py-2 text-left -outline-offset-2"
        >
          <ChevronRight aria-hidden className={clsx('mt-0.5 -mx-1 size-4 shrink-0 text-muted', open && 'rotate-90')} />
          <StatusIcon status={SEVERITY_STYLES[example.severity]} className="mt-0.5" />
          <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-1.5 gap-y-1">
            <span className="mr-1 wrap-anywhere">
              <span className="font-semibold">{example.title}</span>{' '}
              <span className="whitespace-nowrap text-muted">{extent}</span>
            </span>
            <FindingTags finding={example} />
          </span>
          {since && (
            <span className="shrink-0 text-muted">
              <span className="max-sm:sr-only">for </span>
              <Age since={since} asOf={asOf} />
            </span>
          )}
        </button>
        <div className="w-72 xl:w-80 shrink-0 border-l px-3 text-xs max-lg:hidden">
          {example.node ? (
            <MomentLink
              href={findingPath(cluster, example.node, example)}
              title={example.node}
              className="flex h-6 items-center gap-1.5 text-accent hover:underline"
            >
              <LongName name={example.node} />
              {nodeCount > 1 && <span className="shrink-0 text-muted">+{formatCount(nodeCount - 1)}</span>}
              <ArrowRight aria-hidden className="ml-auto size-3.5 shrink-0" />
            </MomentLink>
          ) : (
            <span className="flex h-6 items-center text-muted">No node</span>
          )}
        </div>
      </div>
      {open && (
        <div className="flex flex-col gap-3 border-t px-3 py-3 sm:pl-13">
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            {nodeCount > 0 && (
              <NodeLinks list={group.key} cluster={cluster} nodes={firstNodes} port={example.ports[0]} />
            )}
            <MomentLink href={groupPath(cluster, group.id)} className="link text-xs/6">
              {nodeCount > firstNodes.length ? `All ${plural(nodeCount, 'node')}` : 'Open the group'}
            </MomentLink>
          </div>
          {nodeCount > 0 && <GroupLeads cluster={cluster} group={group.id} />}
          {nodeCount > 1 && (
            <p className="text-xs text-muted">
              Shown for the first node. Each of the others has its own pids and command.
            </p>
          )}
          <FindingBody finding={example} asOf={asOf} actions={<GroupActions cluster={cluster} group={group} />} />
        </div>
      )}
    </li>
  );
}
