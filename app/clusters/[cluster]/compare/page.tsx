import { CompareScreen } from '@/components/compare/compare-screen';

type Props = { params: Promise<{ cluster: string }> };

export async function generateMetadata({ params }: Props) {
  return { title: `Compare · ${(await params).cluster}` };
}

export default async function ComparePage({ params }: Props) {
  return <CompareScreen cluster={decodeURIComponent((await params).cluster)} />;
}
