'use client';
import { MomentLink } from '@/components/time/at';
import { LongName } from '@/components/ui/long-name';
import { useShowMore } from '@/components/ui/show-more';
import { FIRST_NODES } from '@/lib/model/limits';
import type { Port } from '@/lib/model/port';
import { findingPath } from './finding-path';

const STEP = 200;
const CHIP = 'flex rounded border bg-surface px-1.5 py-0.5 text-xs text-accent hover:border-accent';

/** As many as fill a few lines of a phone: a dozen short names, or three long ones. */
const firstOf = ([name = '']: string[]) => (name.length > 24 ? 3 : FIRST_NODES);

type Props = { list: string; cluster: string; nodes: string[]; nodeCount?: number; port?: Port };

/** Node names, a few at first. Each opens its node, at `port` if there is one. */
export function NodeLinks({ list, cluster, nodes, nodeCount, port }: Props) {
  const [shown, more] = useShowMore(list, nodes, { first: firstOf(nodes), step: STEP, total: nodeCount });
  return (
    <ul aria-label="Nodes" className="flex flex-wrap items-center gap-1">
      {shown.map((node) => (
        <li key={node} title={node} className="min-w-0">
          <MomentLink href={findingPath(cluster, node, { ports: port ? [port] : [] })} className={CHIP}>
            <LongName name={node} />
          </MomentLink>
        </li>
      ))}
      {more && <li>{more}</li>}
    </ul>
  );
}
