'use client';
import { useQueryState } from 'nuqs';
import { Card } from '@/components/ui/section';
import { useShowMore } from '@/components/ui/show-more';
import type { GroupInState } from '@/lib/model/group';
import { GroupRow } from './group-row';

/** Few enough that the matrix below still begins on a laptop's first screen. */
const FIRST = 7;
const STEP = 50;

type Props = { groups: GroupInState[]; asOf: string; totalNodes: number; cluster: string };

export function FindingGroups({ groups, ...shared }: Props) {
  const [openKey, setOpenKey] = useQueryState('finding');
  const [first, more] = useShowMore('causes', groups, { first: FIRST, step: STEP });
  const shown = groups.filter(({ key }, index) => index < first.length || key === openKey);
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
          />
        ))}
      </ul>
      {more && <div className="border-t py-0.5 pl-11">{more}</div>}
    </Card>
  );
}
