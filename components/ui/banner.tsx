import clsx from 'clsx';
import { Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONE_FILL, TONE_TEXT, type Tone } from './tone';

type Props = { tone?: Tone; icon?: LucideIcon; title: ReactNode; action?: ReactNode; children?: ReactNode };

export function Banner({ tone = 'neutral', icon, title, action, children }: Props) {
  const fault = tone === 'critical' || tone === 'warning';
  const Icon = icon ?? (fault ? TriangleAlert : Info);
  return (
    <div
      role={fault ? 'alert' : 'status'}
      className={clsx(
        'flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border border-current/20 px-3 py-2',
        TONE_FILL[tone],
        TONE_TEXT[tone],
      )}
    >
      <div className="flex min-w-0 flex-[1_1_16rem] gap-2.5">
        <Icon aria-hidden className="mt-0.5 size-4 shrink-0" />
        <div className="min-w-0 flex-1 text-ink wrap-anywhere">
          <strong className="font-semibold">{title}</strong> {children}
        </div>
      </div>
      {action}
    </div>
  );
}
