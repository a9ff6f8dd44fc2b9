import clsx from 'clsx';
import { Badge } from '@/components/ui/badge';
import { TONE_TEXT } from '@/components/ui/tone';
import type { Look } from './looks';

export function StatusBadge({ look, children }: { look: Look; children?: React.ReactNode }) {
  return (
    <Badge tone={look.tone} icon={look.icon} title={look.meaning}>
      {children ?? look.label}
    </Badge>
  );
}

export function StatusIcon({ look: { icon: Icon, label, tone }, className }: { look: Look; className?: string }) {
  return <Icon role="img" aria-label={label} className={clsx('size-4 shrink-0', TONE_TEXT[tone], className)} />;
}
