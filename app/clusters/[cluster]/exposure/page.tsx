import { ExposureScreen } from '@/components/exposure/exposure-screen';

type Props = { params: Promise<{ cluster: string }> };

export async function generateMetadata({ params }: Props) {
  return { title: `Exposure · ${(await params).cluster}` };
}

export default async function ExposurePage({ params }: Props) {
  return <ExposureScreen cluster={decodeURIComponent((await params).cluster)} />;
}
