import clsx from 'clsx';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/section';
import { Table } from '@/components/ui/table';
import { formatCount } from '@/lib/model/count';
import type { PortEntry } from './port-entries';

const PAGE_SIZE = 50;

type Props = {
  label: string;
  head: string[];
  entries: PortEntry[];
  selected?: string;
  children: (entry: PortEntry) => ReactNode;
};

/** A page of ports: at first the page that holds the selected one, which is marked and brought into view. */
export function PortTable({ label, head, entries, selected, children }: Props) {
  const [turnedTo, setTurnedTo] = useState<number>();
  const selectedRows = useRef<HTMLTableSectionElement>(null);
  useEffect(() => {
    // `nearest` moves no more than it must, which keeps the findings above in view where they fit.
    selectedRows.current?.querySelector('th')?.scrollIntoView({ block: 'nearest' });
  }, [selected]);

  const lastPage = Math.ceil(entries.length / PAGE_SIZE) - 1;
  const home = Math.floor(
    Math.max(
      0,
      entries.findIndex(({ key }) => key === selected),
    ) / PAGE_SIZE,
  );
  const page = Math.min(turnedTo ?? home, lastPage);
  const shown = entries.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);

  return (
    <Card>
      <Table label={label} head={head} grouped>
        {shown.map((entry) => (
          <tbody
            key={entry.key}
            ref={entry.key === selected ? selectedRows : undefined}
            aria-current={entry.key === selected || undefined}
            className={clsx(
              'border-t',
              entry.key === selected &&
                'bg-accent-soft [&_th]:scroll-my-16 [&_th]:shadow-[inset_3px_0_var(--color-accent)]',
            )}
          >
            {children(entry)}
          </tbody>
        ))}
      </Table>
      {lastPage > 0 && (
        <div className="flex items-center justify-end gap-1.5 border-t px-3 py-1.5 text-xs text-muted">
          <span className="mr-1.5 tabular-nums">
            {formatCount(page * PAGE_SIZE + 1)}–{formatCount(page * PAGE_SIZE + shown.length)} of{' '}
            {formatCount(entries.length)}
          </span>
          <Button
            size="icon"
            icon={ChevronLeft}
            aria-label="Previous ports"
            disabled={page === 0}
            onClick={() => setTurnedTo(page - 1)}
          />
          <Button
            size="icon"
            icon={ChevronRight}
            aria-label="Next ports"
            disabled={page === lastPage}
            onClick={() => setTurnedTo(page + 1)}
          />
        </div>
      )}
    </Card>
  );
}
