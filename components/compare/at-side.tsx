import type { ReactNode } from 'react';
import { LinkMoment } from '@/components/time/at';
import type { ComparedSide } from '@/lib/model/compare';

/** Links inside it lead to the moment of this side, which need not be the one in the URL. */
export function AtSide({ side: { past, asOf }, children }: { side: ComparedSide; children: ReactNode }) {
  return <LinkMoment value={past ? asOf : null}>{children}</LinkMoment>;
}
