import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { compareUrl, type Sides } from './sides';

type Props = { cluster: string; sides: Partial<Sides>; children: ReactNode };

export function CompareLink({ cluster, sides, children }: Props) {
  return (
    <Link href={compareUrl(cluster, sides)} className={buttonClass({ size: 'sm' })}>
      <GitCompareArrows aria-hidden />
      {children}
    </Link>
  );
}
