'use client';
import { ClipboardPaste } from 'lucide-react';
import { EditorsOnly } from '@/components/access/editors-only';
import { Loaded } from '@/components/api/loaded';
import { useApi } from '@/components/api/query';
import { Age, Time } from '@/components/time/time';
import { EmptyState } from '@/components/ui/empty-state';
import { Link } from '@/components/ui/link';
import { Card, Section } from '@/components/ui/section';
import { SkeletonRows } from '@/components/ui/skeleton';
import { DeleteButton } from '@/components/write/delete-button';
import { clusterPath, segment } from '@/lib/model/paths';

export const importPath = (id: string) => `/imports/${segment<'id'>(id)}` as const;

export function RecentImports() {
  const query = useApi('/imports');
  return (
    <Section title="Recent imports">
      <Loaded query={query} skeleton={<SkeletonRows rows={2} />}>
        {({ imports }) => (
          <Card>
            {imports.length === 0 && (
              <EmptyState icon={ClipboardPaste} title="Nothing has been imported">
                Each import gets a link of its own, which works until the import expires.
              </EmptyState>
            )}
            <ul className="divide-y">
              {imports.map(({ id, cluster, title, author, createdAt, expiresAt }) => (
                <li key={id} className="flex items-center gap-3 py-1.5 pr-1.5 pl-3">
                  <div className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-6 wrap-anywhere">
                    <Link href={clusterPath(cluster)} className="link min-w-0 font-medium">
                      {title}
                    </Link>
                    <span className="text-muted max-sm:w-full sm:ml-auto">
                      {author && `${author} · `}
                      <Time value={createdAt} /> · expires in <Age since={query.dataUpdatedAt} asOf={expiresAt} />
                    </span>
                  </div>
                  <EditorsOnly>
                    <DeleteButton iconOnly noun="import" name={title} path={importPath(id)} onDeleted={query.refetch} />
                  </EditorsOnly>
                </li>
              ))}
            </ul>
          </Card>
        )}
      </Loaded>
    </Section>
  );
}
