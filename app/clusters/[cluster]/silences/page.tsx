import { SilencesScreen } from '@/components/silence/silences-screen';

type Props = { params: Promise<{ cluster: string }> };

export async function generateMetadata({ params }: Props) {
  return { title: `Silences · ${(await params).cluster}` };
}

export default async function SilencesPage({ params }: Props) {
  return <SilencesScreen cluster={decodeURIComponent((await params).cluster)} />;
}
