import { CircleAlert, CircleCheck, CircleHelp, ServerOff } from 'lucide-react';
import { SEVERITY_STYLES } from '@/components/status/styles';
import { Badge } from '@/components/ui/badge';
import { formatCount } from '@/lib/model/count';
import type { Severity } from '@/lib/model/finding';
import type { Outcome } from '@/lib/model/incident';

export const OUTCOMES = {
  open: { label: 'Still open', icon: CircleAlert },
  unknown: { label: 'Unknown', icon: CircleHelp, tone: 'neutral' },
  cleared: { label: 'Cleared', icon: CircleCheck, tone: 'ok' },
  'node-gone': { label: 'Node gone', icon: ServerOff, tone: 'neutral' },
} as const;

export function OutcomeBadge({ outcome, severity, count }: { outcome: Outcome; severity: Severity; count?: number }) {
  const { label, ...style } = OUTCOMES[outcome];
  return (
    <Badge tone={SEVERITY_STYLES[severity].tone} {...style}>
      {label}
      {count !== undefined && `: ${formatCount(count)}`}
    </Badge>
  );
}
