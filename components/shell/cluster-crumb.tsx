'use client';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCluster } from '@/components/api/query';
import { MomentLink } from '@/components/time/at';
import { clusterPath } from '@/lib/model/paths';

/** The way back to the fleet. The children say what kind of page this is. */
export function ClusterCrumb({ cluster, children }: { cluster: string; children?: ReactNode }) {
  const title = useCluster(cluster).data?.title ?? cluster;
  return (
    <nav aria-label="Breadcrumb" className="flex items-center gap-1">
      <MomentLink href={clusterPath(cluster)} className="link">
        {title}
      </MomentLink>
      <ChevronRight aria-hidden className="size-3 shrink-0" />
      <span className="shrink-0">{children}</span>
    </nav>
  );
}
