'use client';
import { formatDuration } from '@/components/time/format';
import { Time } from '@/components/time/time';
import { useShowMore } from '@/components/ui/show-more';
import { Table, Td } from '@/components/ui/table';
import { entriesOf } from './lanes';
import { MarkText } from './mark-text';
import type { TimelineProps } from './timeline-body';

const STEP = 100;
const HEAD = ['From', 'Until', 'Lasted', 'Lane', 'What'];

export function TimelineTable({ label, chart, empty, at, onSelect }: TimelineProps) {
  const entries = entriesOf(chart).sort((a, b) => b.mark.from - a.mark.from);
  const [shown, more] = useShowMore(label, entries, { step: STEP });
  if (entries.length === 0) return <p className="px-3 py-6 text-center text-muted">{empty}</p>;

  const moment = (time: number) =>
    onSelect ? (
      <button
        type="button"
        title="View this moment"
        aria-current={time === at && 'time'}
        onClick={() => onSelect(time)}
        className="link aria-[current=time]:font-semibold aria-[current=time]:text-past"
      >
        <Time value={time} />
      </button>
    ) : (
      <Time value={time} />
    );

  return (
    <>
      <Table label={label} head={HEAD} className="max-h-[28rem]">
        {shown.map(({ lane, mark }, index) => {
          const ended = mark.to > mark.from && mark.to < Infinity;
          return (
            <tr key={index} className="whitespace-nowrap">
              <Td>{moment(mark.from)}</Td>
              <Td label={ended ? 'to' : undefined} className="text-muted">
                {ended ? moment(mark.to) : mark.to === Infinity && 'ongoing'}
              </Td>
              <Td label="for">{ended && formatDuration(mark.to - mark.from)}</Td>
              <Td>{lane}</Td>
              <Td wide className="w-full min-w-72 whitespace-normal">
                <MarkText mark={mark} />
              </Td>
            </tr>
          );
        })}
      </Table>
      {more && <div className="p-1">{more}</div>}
    </>
  );
}
