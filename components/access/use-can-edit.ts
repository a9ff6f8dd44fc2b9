import { useSession } from '@/components/api/query';

/** Whether to offer changes in a cluster or an import, or with neither, anywhere. The API has the last word. */
export function useCanEdit(cluster?: string): boolean {
  const session = useSession().data;
  // Until the session is known, so that an editor's buttons do not arrive late.
  if (!session) return true;
  const own = cluster !== undefined && Object.hasOwn(session.roles, cluster) ? session.roles[cluster] : undefined;
  return (own ?? session.role) === 'editor';
}
