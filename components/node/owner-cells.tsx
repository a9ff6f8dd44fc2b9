import { Ghost } from 'lucide-react';
import { Age } from '@/components/time/time';
import { Badge } from '@/components/ui/badge';
import { Dash, Td } from '@/components/ui/table';
import { ownerName, qualifiedName } from '@/lib/model/names';
import type { Owner } from '@/lib/model/node-view';

const SHOWN_PIDS = 3;

export const OWNER_HEAD = ['Process', 'PID', 'Age', 'Runs in'];

function RunsIn({ owner: { pod, container, containerId, unit, orphan } }: { owner: Owner }) {
  const id = containerId?.slice(0, 12);
  if (!pod && !id) return unit ?? <Dash />;
  return (
    <>
      {pod && qualifiedName(pod)}{' '}
      <span title={containerId} className="inline-block text-xs text-muted">
        container {container ?? <span className="font-mono">{id}</span>}
      </span>{' '}
      {orphan && (
        <Badge tone="warning" icon={Ghost} title="Its pod reports other containers than this one.">
          Orphan
        </Badge>
      )}
    </>
  );
}

/** The four cells of `OWNER_HEAD`. */
export function OwnerCells({ owner, pids = [owner.pid], asOf }: { owner: Owner; pids?: number[]; asOf: string }) {
  const more = pids.length - SHOWN_PIDS;
  return (
    <>
      <Td className="max-w-64 min-w-32 font-medium wrap-anywhere">
        <span title={[owner.exe, owner.uid !== undefined && `uid ${owner.uid}`].filter(Boolean).join(', ')}>
          {ownerName(owner)}
        </span>
        {!ownerName(owner).startsWith(owner.name) && <span className="font-normal text-muted"> ({owner.name})</span>}
      </Td>
      <Td label="pid" className="font-mono text-xs/5 whitespace-nowrap">
        {pids.slice(0, SHOWN_PIDS).join(', ')}
        {more > 0 && (
          <span title={pids.slice(SHOWN_PIDS).join(', ')} className="text-muted">
            {' '}
            +{more}
          </span>
        )}
      </Td>
      <Td label={owner.startedAt && 'age'} className="whitespace-nowrap text-muted">
        {owner.startedAt ? <Age since={owner.startedAt} asOf={asOf} /> : <Dash />}
      </Td>
      <Td className="min-w-44 wrap-anywhere">
        <RunsIn owner={owner} />
      </Td>
    </>
  );
}
