import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { TONE_FILL, TONE_TEXT, type Tone } from './tone';

type Props = ComponentProps<'span'> & { tone?: Tone; icon?: LucideIcon };

export function Badge({ tone = 'neutral', icon: Icon, className, children, ...props }: Props) {
  return (
    <span
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 text-xs font-medium whitespace-nowrap',
        TONE_FILL[tone],
        TONE_TEXT[tone],
        className,
      )}
      {...props}
    >
      {Icon && <Icon aria-hidden className="size-3 shrink-0" strokeWidth={2.25} />}
      {children}
    </span>
  );
}
