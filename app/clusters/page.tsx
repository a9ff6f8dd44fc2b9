import type { Metadata } from 'next';
import { OverviewScreen } from '@/components/overview/overview-screen';

export const metadata: Metadata = { title: 'Clusters' };

export default function ClustersPage() {
  return <OverviewScreen />;
}
