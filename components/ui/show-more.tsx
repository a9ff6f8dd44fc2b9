import { parseAsArrayOf, parseAsString, useQueryState } from 'nuqs';
import { formatCount } from '@/lib/model/count';
import { Button } from './button';

/** `list:length` for each list that was lengthened, so that Back and a copied link find it as it was left. */
const lengthsParser = parseAsArrayOf(parseAsString).withDefault([]);

/** For a screen whose lists come cut short: how many items `useShowMore` may show of any, given their first length. */
export function useLongestList(first: number) {
  const [lengths] = useQueryState('more', lengthsParser);
  return Math.max(first, ...lengths.map((entry) => Math.floor(Number(entry.split(':').at(-1))) || 0)) + 1;
}

/** `total` is the list's length, where the items are only its start. */
type Options = { step: number; first?: number; total?: number };

/** The first items and, while some are left, a button that shows `step` more. `list` is unique on its screen. */
export function useShowMore<T>(list: string, items: T[], { step, first = step, total = items.length }: Options) {
  const [lengths, setLengths] = useQueryState('more', lengthsParser);
  const own = lengths.find((entry) => entry.startsWith(`${list}:`));
  const asked = Math.max(first, Number(own?.slice(list.length + 1)) || 0);
  // A "Show 1 more" button would take as much room as the item itself.
  const length = total === asked + 1 ? total : asked;
  const left = total - length;
  const lengthen = () => setLengths([...lengths.filter((entry) => entry !== own), `${list}:${length + step}`]);
  const more = left > 0 && (
    <Button variant="ghost" size="sm" className="self-start" onClick={lengthen}>
      {left > step ? `Show ${step} more of ${formatCount(left)}` : `Show ${left} more`}
    </Button>
  );
  return [items.slice(0, length), more] as const;
}
