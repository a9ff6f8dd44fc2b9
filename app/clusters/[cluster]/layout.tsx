import type { ReactNode } from 'react';
import { ClusterBanners } from '@/components/shell/cluster-banners';
import { DialogHost } from '@/components/ui/dialog-host';

type Props = { params: Promise<{ cluster: string }>; children: ReactNode };

export default async function ClusterLayout({ params, children }: Props) {
  return (
    <>
      <ClusterBanners cluster={decodeURIComponent((await params).cluster)} />
      <DialogHost>{children}</DialogHost>
    </>
  );
}
