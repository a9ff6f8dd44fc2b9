import { NodeScreen } from '@/components/node/node-screen';

type Props = { params: Promise<{ cluster: string; node: string }> };

/** Next.js decodes the parameters for this function, and not for the page. */
export async function generateMetadata({ params }: Props) {
  return { title: (await params).node };
}

export default async function NodePage({ params }: Props) {
  const { cluster, node } = await params;
  return <NodeScreen cluster={decodeURIComponent(cluster)} node={decodeURIComponent(node)} />;
}
