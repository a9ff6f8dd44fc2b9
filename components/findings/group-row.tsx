import clsx from 'clsx';
import { ArrowRight, ChevronRight } from 'lucide-react';
import { SEVERITY_LOOKS } from '@/components/status/looks';
import { StatusIcon } from '@/components/status/status';
import { MomentLink } from '@/components/time/at';
import { Age } from '@/components/time/time';
import { LongName } from '@/components/ui/long-name';
import { formatCount, plural } from '@/lib/model/count';
import type { FindingGroup } from '@/lib/model/finding';
import { FindingActions } from './finding-actions';
import { FindingBody } from './finding-body';
import { findingPath } from './finding-path';
import { FindingTags } from './finding-tags';
import { NodeLinks } from './node-links';

export const nodesOf = ({ members }: FindingGroup) => [...new Set(members.flatMap(({ node }) => node ?? []))];

type Props = {
  group: FindingGroup;
  asOf: string;
  totalNodes: number;
  cluster: string;
  open: boolean;
  onToggle: () => void;
};

/** One cause in one line, which opens to its first finding in full. */
export function GroupRow({ group, asOf, totalNodes, cluster, open, onToggle }: Props) {
  const { example, since, members } = group;
  const nodes = nodesOf(group);
  const reach = nodes.length
    ? totalNodes > 1 && `on ${formatCount(nodes.length)} of ${plural(totalNodes, 'node')}`
    : `for ${plural(members.length, 'workload')}`;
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
          <StatusIcon look={SEVERITY_LOOKS[example.severity]} className="mt-0.5" />
          <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-1.5 gap-y-1">
            <span className="mr-1 wrap-anywhere">
              <span className="font-semibold">{example.title}</span>{' '}
              <span className="whitespace-nowrap text-muted">{reach}</span>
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
              {nodes.length > 1 && <span className="shrink-0 text-muted">+{formatCount(nodes.length - 1)}</span>}
              <ArrowRight aria-hidden className="ml-auto size-3.5 shrink-0" />
            </MomentLink>
          ) : (
            <span className="flex h-6 items-center text-muted">No node</span>
          )}
        </div>
      </div>
      {open && (
        <div className="flex flex-col gap-3 border-t px-3 py-3 sm:pl-13">
          {nodes.length > 0 && <NodeLinks list={group.key} cluster={cluster} nodes={nodes} port={example.ports[0]} />}
          {nodes.length > 1 && (
            <p className="text-xs text-muted">
              Shown for the first node. Each of the others has its own pids and command.
            </p>
          )}
          <FindingBody
            finding={example}
            asOf={asOf}
            actions={<FindingActions cluster={cluster} finding={example} ids={members.map(({ id }) => id)} />}
          />
        </div>
      )}
    </li>
  );
}
