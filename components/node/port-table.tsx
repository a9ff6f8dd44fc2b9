import clsx from 'clsx';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/section';
import { Table } from '@/components/ui/table';
import { formatCount } from '@/lib/model/count';
import { hasFault, type PortEntry } from './port-entries';
import { usePortPages, type PageKey } from './port-pages';

const PAGE_SIZE = 50;
/** A port takes several lines on a phone, where a whole page would bury the timeline. */
const FIRST_ON_A_PHONE = 5;
const SELECTED = 'scroll-my-16 bg-accent-soft shadow-[inset_3px_0_var(--color-accent)]';

type Props = {
  label: string;
  head: string[];
  pageKey: PageKey;
  entries: PortEntry[];
  selected?: string;
  children: (entry: PortEntry) => ReactNode;
};

/** A page of ports: at first the page that holds the selected one, which is marked and brought into view. */
export function PortTable({ label, head, pageKey, entries, selected, children }: Props) {
  const [{ [pageKey]: turnedTo }, setPages] = usePortPages();
  const turnTo = (page: number) => setPages({ [pageKey]: page }, { history: 'push' });
  const selectedIndex = entries.findIndex(({ key }) => key === selected);
  const selectedRows = useRef<HTMLTableSectionElement>(null);
  const reveal = useEffectEvent(() => {
    const entry = entries[selectedIndex];
    // A faulty port's finding tops the page, and says more than its row.
    if (entry && !hasFault(entry)) selectedRows.current?.scrollIntoView({ block: 'nearest' });
  });
  useEffect(() => reveal(), [selected]);

  const lastPage = Math.ceil(entries.length / PAGE_SIZE) - 1;
  const page = Math.max(0, Math.min(turnedTo ?? Math.floor(selectedIndex / PAGE_SIZE), lastPage));
  const shown = entries.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);

  const [unfolded, setUnfolded] = useState(false);
  const isFolded = (entry: PortEntry, index: number) =>
    !unfolded && turnedTo === null && index >= FIRST_ON_A_PHONE && entry.key !== selected && !hasFault(entry);
  const folded = shown.some(isFolded);

  return (
    <Card>
      <Table label={label} head={head} grouped>
        {shown.map((entry, index) => (
          <tbody
            key={entry.key}
            ref={entry.key === selected ? selectedRows : undefined}
            aria-current={entry.key === selected || undefined}
            className={clsx('border-t', entry.key === selected && SELECTED, isFolded(entry, index) && 'max-md:hidden!')}
          >
            {children(entry)}
          </tbody>
        ))}
      </Table>
      {folded && (
        <div className="border-t p-1 md:hidden">
          <Button variant="ghost" size="sm" onClick={() => setUnfolded(true)}>
            Show {lastPage > 0 ? 'more of the' : 'all'} {formatCount(entries.length)} ports
          </Button>
        </div>
      )}
      {lastPage > 0 && (
        <div
          className={clsx(
            'flex items-center justify-end gap-1.5 border-t px-3 py-1.5 text-xs text-muted',
            folded && 'max-md:hidden',
          )}
        >
          <span className="mr-1.5 tabular-nums">
            {formatCount(page * PAGE_SIZE + 1)}–{formatCount(page * PAGE_SIZE + shown.length)} of{' '}
            {formatCount(entries.length)}
          </span>
          <Button
            size="icon"
            icon={ChevronLeft}
            aria-label="Previous ports"
            disabled={page === 0}
            onClick={() => turnTo(page - 1)}
          />
          <Button
            size="icon"
            icon={ChevronRight}
            aria-label="Next ports"
            disabled={page === lastPage}
            onClick={() => turnTo(page + 1)}
          />
        </div>
      )}
    </Card>
  );
}
