import { NodeScreen } from '@/components/node/node-screen';

type Props = { params: Promise<{ cluster: string; node: string }> };

export async function generateMetadata({ params }: Props) {
  return { title: decodeURIComponent((await params).node) };
}

export default async function NodePage({ params }: Props) {
  const { cluster, node } = await params;
  return <NodeScreen cluster={decodeURIComponent(cluster)} node={decodeURIComponent(node)} />;
}
