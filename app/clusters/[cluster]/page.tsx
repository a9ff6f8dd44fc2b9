import { FleetScreen } from '@/components/fleet/fleet-screen';

type Props = { params: Promise<{ cluster: string }> };

export async function generateMetadata({ params }: Props) {
  return { title: (await params).cluster };
}

export default async function FleetPage({ params }: Props) {
  return <FleetScreen cluster={decodeURIComponent((await params).cluster)} />;
}
