'use client';
import { useState } from 'react';
import { MomentLink } from '@/components/time/at';
import { Button } from '@/components/ui/button';
import type { Port } from '@/lib/model/port';
import { formatCount } from '@/lib/model/count';
import { findingPath } from './finding-path';

const FIRST = 12;
const STEP = 200;
const CHIP = 'block rounded border bg-surface px-1.5 py-0.5 text-xs wrap-anywhere';

/** Node names, a dozen at first. With `cluster`, each opens its node, at `port` if there is one. */
export function NodeLinks({ cluster, nodes, port }: { cluster?: string; nodes: string[]; port?: Port }) {
  const [limit, setLimit] = useState(FIRST);
  const hidden = nodes.length - limit;
  return (
    <ul aria-label="Nodes" className="flex flex-wrap items-center gap-1">
      {nodes.slice(0, limit).map((node) => (
        <li key={node} className="min-w-0">
          {cluster ? (
            <MomentLink
              href={findingPath(cluster, node, { ports: port ? [port] : [] })}
              className={`${CHIP} text-accent hover:border-accent`}
            >
              {node}
            </MomentLink>
          ) : (
            <span className={CHIP}>{node}</span>
          )}
        </li>
      ))}
      {hidden > 0 && (
        <li>
          <Button variant="ghost" size="sm" onClick={() => setLimit(limit + STEP)}>
            {hidden > STEP ? `Show ${STEP} more of ${formatCount(hidden)}` : `Show ${hidden} more`}
          </Button>
        </li>
      )}
    </ul>
  );
}
