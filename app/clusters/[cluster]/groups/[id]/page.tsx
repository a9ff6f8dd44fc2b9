import { GroupScreen } from '@/components/group/group-screen';

type Props = { params: Promise<{ cluster: string; id: string }> };

export const metadata = { title: 'Group' };

export default async function GroupPage({ params }: Props) {
  const { cluster, id } = await params;
  return <GroupScreen cluster={decodeURIComponent(cluster)} id={decodeURIComponent(id)} />;
}
