import clsx from 'clsx';
import { TONE_TEXT } from '@/components/ui/tone';
import type { LaneItem } from './lanes';

export function ItemText({ item: { icon: Icon, tone, text, detail }, brief }: { item: LaneItem; brief?: boolean }) {
  return (
    <div className="min-w-0 wrap-anywhere">
      <p className="font-medium">
        {Icon && <Icon aria-hidden className={clsx('mr-1.5 inline size-3.5 align-[-2px]', TONE_TEXT[tone])} />}
        {text}
      </p>
      {detail && <p className={clsx('text-xs text-muted', brief && 'line-clamp-3')}>{detail}</p>}
    </div>
  );
}
