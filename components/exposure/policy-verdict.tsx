import { MomentLink } from '@/components/time/at';
import { Badge } from '@/components/ui/badge';
import { plural } from '@/lib/model/count';
import { isAgainstPolicy, type ExposureVerdict } from '@/lib/model/exposure';
import { groupPath } from '@/lib/model/paths';

const WORDS: Record<ExposureVerdict['verdict'], string> = {
  allowed: 'Allowed',
  unverified: 'Cannot be verified',
  'new-port': 'No rule',
  'wrong-owner': 'Wrong owner',
  'wider-address': 'Wider than allowed',
  expired: 'Rule expired',
};

type Props = { cluster: string; policy: ExposureVerdict; openOn: number };

export function PolicyVerdict({ cluster, policy, openOn }: Props) {
  const { verdict, nodeCount, line, reason, group } = policy;
  return (
    <div className="flex flex-col items-start gap-0.5">
      <span className="flex flex-wrap items-center gap-x-2">
        <Badge tone={isAgainstPolicy(policy) ? 'warning' : 'neutral'}>
          {WORDS[verdict]}
          {nodeCount < openOn && ` on ${plural(nodeCount, 'node')}`}
        </Badge>
        {group && (
          <MomentLink href={groupPath(cluster, group)} className="link text-xs">
            Finding
          </MomentLink>
        )}
      </span>
      {line !== undefined && (
        <span className="text-xs text-muted wrap-anywhere">
          Line {line}
          {reason && `: ${reason}`}
        </span>
      )}
    </div>
  );
}
