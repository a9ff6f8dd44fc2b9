import type { Metadata } from 'next';
import { IncidentScreen } from '@/components/incident/incident-screen';

export const metadata: Metadata = { title: 'Incident' };

export default async function IncidentPage({ params }: { params: Promise<{ id: string }> }) {
  return <IncidentScreen id={decodeURIComponent((await params).id)} />;
}
