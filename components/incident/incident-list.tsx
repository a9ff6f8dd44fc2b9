'use client';
import { Bookmark, ChevronLeft, ChevronRight, SearchX } from 'lucide-react';
import { parseAsInteger, parseAsString, useQueryStates } from 'nuqs';
import { Loaded } from '@/components/api/loaded';
import { isImport, useApi } from '@/components/api/query';
import { Time } from '@/components/time/time';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { FilterInput } from '@/components/ui/filter-input';
import { Link } from '@/components/ui/link';
import { LongName } from '@/components/ui/long-name';
import { Page, PageHeader } from '@/components/ui/page';
import { Card } from '@/components/ui/section';
import { plural } from '@/lib/model/count';
import type { IncidentSummary } from '@/lib/model/incident';
import { incidentPath } from '@/lib/model/paths';

const PAGE_SIZE = 25;
const PARSERS = { search: parseAsString.withDefault(''), page: parseAsInteger.withDefault(1) };

export function IncidentList() {
  const [{ search, page: askedPage }, set] = useQueryStates(PARSERS, { history: 'push' });
  const page = Math.max(1, askedPage);
  // One more than a page tells whether there is a next one.
  const params = { search: search.trim(), limit: PAGE_SIZE + 1, offset: (page - 1) * PAGE_SIZE };
  const query = useApi('/incidents', { params, keepPrevious: true });
  const hasOlder = (query.data?.incidents.length ?? 0) > PAGE_SIZE;

  const empty =
    search || page > 1 ? (
      <EmptyState
        icon={SearchX}
        title={page > 1 ? 'There is nothing on this page' : 'No incident matches'}
        action={<Button onClick={() => set(null)}>Show all incidents</Button>}
      />
    ) : (
      <EmptyState icon={Bookmark} title="No incidents yet">
        Choose “Create incident” on a fleet or a node to keep what you see there, with notes, under a link of its own.
      </EmptyState>
    );

  return (
    <Page>
      <PageHeader
        title="Incidents"
        actions={
          <FilterInput
            label="Find"
            placeholder="part of a title"
            value={search}
            onChange={(value, history) => set({ search: value, page: null }, { history })}
            className="w-72"
          />
        }
      >
        Frozen copies of findings, nodes and timelines, kept until someone deletes them.
      </PageHeader>
      <Loaded query={query}>
        {({ incidents }) => (
          <Card className="overflow-clip">
            {incidents.length === 0 && empty}
            <ul aria-label="Incidents" className="divide-y">
              {incidents.slice(0, PAGE_SIZE).map((incident) => (
                <IncidentRow key={incident.id} {...incident} />
              ))}
            </ul>
          </Card>
        )}
      </Loaded>
      {(page > 1 || hasOlder) && (
        <nav aria-label="Pages" className="flex items-center justify-center gap-3 text-muted">
          <Button icon={ChevronLeft} disabled={page === 1} onClick={() => set({ page: page - 1 })}>
            Newer
          </Button>
          Page {page}
          <Button disabled={!hasOlder} onClick={() => set({ page: page + 1 })}>
            Older <ChevronRight aria-hidden />
          </Button>
        </nav>
      )}
    </Page>
  );
}

function IncidentRow({ id, title, cluster, author, createdAt, findingCount, nodeCount }: IncidentSummary) {
  return (
    <li className="relative grid gap-x-6 px-4 py-2.5 text-muted hover:bg-subtle lg:grid-cols-[minmax(0,1fr)_12rem_12rem_11rem]">
      <div className="min-w-0 wrap-anywhere">
        <Link href={incidentPath(id)} className="font-semibold text-ink after:absolute after:inset-0">
          {title}
        </Link>
        {author && <span> by {author}</span>}
      </div>
      <div className="flex min-w-0 flex-wrap gap-x-3 max-lg:text-xs/5 lg:contents">
        <LongName name={isImport(cluster) ? 'Import' : cluster} />
        <span>
          {plural(findingCount, 'finding')}, {plural(nodeCount, 'node')}
        </span>
        <Time value={createdAt} className="whitespace-nowrap lg:text-right" />
      </div>
    </li>
  );
}
