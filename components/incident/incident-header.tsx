'use client';
import { useQueryClient } from '@tanstack/react-query';
import { ChevronRight, Snowflake } from 'lucide-react';
import { useCanEdit } from '@/components/access/use-can-edit';
import { isImport } from '@/components/api/query';
import { apiUrl } from '@/components/api/url';
import { CopyLink } from '@/components/time/copy-link';
import { Time } from '@/components/time/time';
import { Badge } from '@/components/ui/badge';
import { ExportMenu } from '@/components/ui/export-menu';
import { Link, useRouter } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page';
import { DeleteButton } from '@/components/write/delete-button';
import { plural } from '@/lib/model/count';
import type { ThenSummary } from '@/lib/model/incident-summary';
import { incidentPath } from '@/lib/model/paths';
import { RenameButton } from './rename-button';

const FORMATS = { markdown: 'Markdown, for a postmortem', json: 'JSON, with everything' };

export function IncidentHeader({ incident }: { incident: ThenSummary }) {
  const { id, title, cluster, author, asOf, findingCount, nodeCount } = incident;
  const router = useRouter();
  const client = useQueryClient();
  const path = incidentPath(id);
  const canEdit = useCanEdit(cluster);

  function leave() {
    client.removeQueries({ queryKey: ['/incidents'] });
    router.replace('/incidents');
  }

  const exports = Object.entries(FORMATS).map(([format, label]) => ({
    label,
    href: apiUrl(`${path}/export`, { format }),
  }));
  const crumb = (
    <nav aria-label="Breadcrumb" className="flex items-center gap-1">
      <Link href="/incidents" className="link">
        Incidents
      </Link>
      <ChevronRight aria-hidden className="size-3 shrink-0" />
      {isImport(cluster) ? 'From an import' : cluster}
    </nav>
  );
  const actions = (
    <>
      {canEdit && <RenameButton id={id} title={title} />}
      <ExportMenu links={exports} />
      <CopyLink />
      {canEdit && <DeleteButton iconOnly noun="incident" name={title} path={path} onDeleted={leave} />}
    </>
  );

  return (
    <PageHeader above={crumb} title={title} actions={actions}>
      <Badge tone="past" icon={Snowflake}>
        Frozen at <Time value={asOf} />
      </Badge>
      <span>
        {plural(findingCount, 'finding')}, {plural(nodeCount, 'node')}
      </span>
      {author && <span className="wrap-anywhere">Created by {author}</span>}
    </PageHeader>
  );
}
