import type { ReactNode } from 'react';
import { ClusterBanners } from '@/components/shell/cluster-banners';

type Props = { params: Promise<{ cluster: string }>; children: ReactNode };

export default async function ClusterLayout({ params, children }: Props) {
  return (
    <>
      <ClusterBanners cluster={decodeURIComponent((await params).cluster)} />
      {children}
    </>
  );
}
