import { BellOff, Hourglass } from 'lucide-react';
import { SIGHT_STYLES } from '@/components/status/styles';
import { StatusBadge } from '@/components/status/status';
import { Badge } from '@/components/ui/badge';
import type { Finding } from '@/lib/model/finding';
import { portKey } from '@/lib/model/port';

const SHOWN_PORTS = 2;

/** A finding's ports, and a badge if it is pending, silenced or based on stale data. */
export function FindingTags({ finding: { ports, state, stale } }: { finding: Finding }) {
  return (
    <>
      {ports.slice(0, SHOWN_PORTS).map((port) => (
        <Badge key={portKey(port)} className="font-mono font-normal">
          {portKey(port)}
        </Badge>
      ))}
      {ports.length > SHOWN_PORTS && (
        <Badge title={ports.slice(SHOWN_PORTS).map(portKey).join(', ')}>+{ports.length - SHOWN_PORTS}</Badge>
      )}
      {state === 'pending' && (
        <Badge icon={Hourglass} title="It has not yet lasted long enough to count.">
          Pending
        </Badge>
      )}
      {state === 'silenced' && <Badge icon={BellOff}>Silenced</Badge>}
      {stale && <StatusBadge status={SIGHT_STYLES.stale}>From stale data</StatusBadge>}
    </>
  );
}
