'use client';
import { useQueryState } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { Card } from '@/components/ui/section';
import { plural } from '@/lib/model/count';
import type { FindingGroup } from '@/lib/model/finding';
import { GroupRow } from './group-row';

/** As many as leave the matrix on a laptop's first screen. */
const FIRST = 7;
const STEP = 50;

type Props = {
  groups: FindingGroup[];
  asOf: string;
  totalNodes: number;
  /** Without it, nodes are named but not linked. */
  cluster?: string;
  actions?: (group: FindingGroup) => ReactNode;
};

export function FindingGroups({ groups, actions, ...shared }: Props) {
  const [openKey, setOpenKey] = useQueryState('finding');
  const [limit, setLimit] = useState(FIRST);
  // The line that offers one more could as well show it.
  const shown = groups.filter(({ key }, index) => index < limit || groups.length === limit + 1 || key === openKey);
  const hidden = groups.length - shown.length;
  return (
    <Card className="overflow-clip">
      <ul className="divide-y">
        {shown.map((group) => (
          <GroupRow
            key={group.key}
            {...shared}
            group={group}
            open={group.key === openKey}
            onToggle={() => setOpenKey(group.key === openKey ? null : group.key)}
            actions={group.key === openKey && actions?.(group)}
          />
        ))}
      </ul>
      {hidden > 0 && (
        <button
          type="button"
          onClick={() => setLimit(limit + STEP)}
          className="h-8 w-full border-t pl-13 text-left text-xs font-medium text-accent -outline-offset-2 hover:bg-subtle"
        >
          Show {hidden > STEP ? `${STEP} more of ${plural(hidden, 'cause')}` : plural(hidden, 'more cause')}
        </button>
      )}
    </Card>
  );
}
