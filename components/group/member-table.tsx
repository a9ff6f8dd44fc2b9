import { ChevronRight, ChevronsLeft } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { FilterInput } from '@/components/ui/filter-input';
import { Card } from '@/components/ui/section';
import { Table } from '@/components/ui/table';
import { plural } from '@/lib/model/count';

const PAGE_SIZE = 25;

const parsers = { name: parseAsString.withDefault(''), cursor: parseAsString };
const useMemberUrl = () => useQueryStates(parsers, { history: 'push' });

/** The API's parameters for the page of members that the URL asks for. */
export function useMemberParams() {
  const [{ name, cursor }] = useMemberUrl();
  return { node: name, cursor, limit: PAGE_SIZE };
}

export function MemberSearch() {
  const [{ name }, set] = useMemberUrl();
  return (
    <FilterInput
      label="Name"
      placeholder="part of a node's name"
      value={name}
      onChange={(value, history) => set({ name: value, cursor: null }, { history })}
      className="w-64"
    />
  );
}

type Props = { head: string[]; total: number; next?: string; children: ReactNode[] };

/** One page of findings, a row each. A cursor leads only forward; the browser's Back leads to the page before. */
export function MemberTable({ head, total, next, children }: Props) {
  const [{ cursor }, set] = useMemberUrl();
  return (
    <>
      <Card>
        {children.length > 0 ? (
          <Table label="Members" head={head}>
            {children}
          </Table>
        ) : (
          <p className="px-3 py-2 text-muted">{total ? 'There are no more.' : 'None match.'}</p>
        )}
      </Card>
      {(cursor || next) && (
        <nav aria-label="Pages" className="flex items-center justify-center gap-3 text-muted">
          <Button icon={ChevronsLeft} disabled={!cursor} onClick={() => set({ cursor: null })}>
            First
          </Button>
          {children.length} of {plural(total, 'finding')}
          <Button disabled={!next} onClick={() => set({ cursor: next })}>
            Next <ChevronRight aria-hidden />
          </Button>
        </nav>
      )}
    </>
  );
}
