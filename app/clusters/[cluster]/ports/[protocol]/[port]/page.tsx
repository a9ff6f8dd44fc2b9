import { notFound } from 'next/navigation';
import { parseSelectedPort } from '@/components/node/selected-port';
import { PortScreen } from '@/components/port/port-screen';

type Props = { params: Promise<{ cluster: string; protocol: string; port: string }> };

async function portOf({ params }: Props) {
  const { protocol, port } = await params;
  return parseSelectedPort(`${protocol}/${port}`) ?? notFound();
}

export async function generateMetadata(props: Props) {
  return { title: (await portOf(props)).key };
}

export default async function PortPage(props: Props) {
  const { protocol, port } = await portOf(props);
  return <PortScreen cluster={decodeURIComponent((await props.params).cluster)} port={{ protocol, port }} />;
}
