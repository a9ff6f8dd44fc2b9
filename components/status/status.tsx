import clsx from 'clsx';
import { Badge } from '@/components/ui/badge';
import { TONE_TEXT } from '@/components/ui/tone';
import type { StatusStyle } from './styles';

export function StatusBadge({ status, children }: { status: StatusStyle; children?: React.ReactNode }) {
  return (
    <Badge tone={status.tone} icon={status.icon} title={status.meaning}>
      {children ?? status.label}
    </Badge>
  );
}

export function StatusIcon({
  status: { icon: Icon, label, tone },
  className,
}: {
  status: StatusStyle;
  className?: string;
}) {
  return <Icon role="img" aria-label={label} className={clsx('size-4 shrink-0', TONE_TEXT[tone], className)} />;
}
