'use client';
import { formatDuration } from '@/components/time/format';
import { Time } from '@/components/time/time';
import { useShowMore } from '@/components/ui/show-more';
import { Table, Td } from '@/components/ui/table';
import { entriesOf, lastMoment, type TimelineProps } from './lanes';
import { ItemText } from './item-text';

const STEP = 100;
const HEAD = ['From', 'Until', 'Lasted', 'Lane', 'What'];

export function TimelineTable({ label, chart, empty, at, onSelect }: TimelineProps) {
  const entries = entriesOf(chart).sort((a, b) => b.item.from - a.item.from);
  const [shown, more] = useShowMore(label, entries, { step: STEP });
  if (entries.length === 0) return <p className="px-3 py-6 text-center text-muted">{empty}</p>;

  const moment = (time: number, target = time) =>
    onSelect ? (
      <button
        type="button"
        title="View this moment"
        aria-current={target === at && 'time'}
        onClick={() => onSelect(target)}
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
        {shown.map((entry, index) => {
          const { lane, item } = entry;
          const ended = item.to > item.from && item.to < Infinity;
          return (
            <tr key={index} className="whitespace-nowrap">
              <Td>{moment(item.from)}</Td>
              <Td label={ended ? 'to' : undefined} className="text-muted">
                {ended ? moment(item.to, lastMoment(entry)) : item.to === Infinity && 'ongoing'}
              </Td>
              <Td label="for">{ended && formatDuration(item.to - item.from)}</Td>
              <Td>{lane}</Td>
              <Td wide className="w-full min-w-72 whitespace-normal">
                <ItemText item={item} />
              </Td>
            </tr>
          );
        })}
      </Table>
      {more && <div className="p-1">{more}</div>}
    </>
  );
}
