'use client';
import { ChevronRight, ScrollText } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import { Loaded } from '@/components/api/loaded';
import { isImport, useApi, useClusters } from '@/components/api/query';
import { Time } from '@/components/time/time';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Select } from '@/components/ui/input';
import { Page, PageHeader } from '@/components/ui/page';
import { Card } from '@/components/ui/section';
import { Dash, Table, Td } from '@/components/ui/table';
import type { Action } from '@/lib/model/action';

const POLL_MS = 5000;
const text = parseAsString.withDefault('');
const PARSERS = { cluster: text, cursor: text };

function deed({ verb, object, only }: Action): string {
  if (verb === 'silenced') return 'Silenced';
  if (verb === 'lifted') return only ? `Lifted on ${only} the silence of` : 'Lifted the silence of';
  return `${verb === 'renamed' ? 'Renamed' : 'Deleted'} the ${object.type}`;
}

function ActionRow({ action }: { action: Action }) {
  const { at, user, cluster, verb, object, formerTitle, reason, expiresAt } = action;
  return (
    <tr>
      <Td className="whitespace-nowrap text-muted">
        <Time value={at} />
      </Td>
      <Td className="wrap-anywhere md:min-w-48">{user ?? <Dash />}</Td>
      <Td wide className="wrap-anywhere md:w-full">
        {deed(action)}{' '}
        {formerTitle && (
          <>
            <span className="font-medium">{formerTitle}</span> to{' '}
          </>
        )}
        <span className="font-medium">{object.title}</span>
        {verb === 'silenced' && expiresAt && (
          <>
            {' '}
            until <Time value={expiresAt} />
          </>
        )}
        {reason && <p className="text-xs whitespace-pre-wrap text-muted">{reason}</p>}
      </Td>
      <Td className="text-muted wrap-anywhere md:min-w-36">{isImport(cluster) ? 'Import' : cluster}</Td>
    </tr>
  );
}

export function ActivityScreen() {
  const [params, set] = useQueryStates(PARSERS, { history: 'push' });
  const query = useApi('/actions', { params, poll: POLL_MS, keepPrevious: true });
  const watched = useClusters().data?.clusters.map(({ name }) => name) ?? [];
  const clusters = [...new Set([...watched, params.cluster])].filter(Boolean);
  const next = query.data?.next;
  const filter = (clusters.length > 1 || params.cluster) && (
    <Select
      aria-label="Cluster"
      value={params.cluster}
      onChange={({ target }) => set({ cluster: target.value, cursor: null })}
    >
      <option value="">All clusters</option>
      {clusters.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
  return (
    <Page>
      <PageHeader title="Activity" actions={filter}>
        Who silenced, lifted, renamed or deleted what in the last year, newest first.
      </PageHeader>
      <Loaded query={query}>
        {({ actions }) => (
          <Card>
            {actions.length ? (
              <Table label="Activity" head={['When', 'Who', 'What', 'Cluster']}>
                {actions.map((action) => (
                  <ActionRow key={action.id} action={action} />
                ))}
              </Table>
            ) : (
              <EmptyState icon={ScrollText} title="Nothing is recorded" />
            )}
          </Card>
        )}
      </Loaded>
      {(params.cursor || next) && (
        <nav aria-label="Pages" className="flex justify-center gap-3">
          <Button disabled={!params.cursor} onClick={() => set({ cursor: null })}>
            Newest
          </Button>
          <Button disabled={!next} onClick={() => set({ cursor: next })}>
            Older <ChevronRight aria-hidden />
          </Button>
        </nav>
      )}
    </Page>
  );
}
