import { CompareLink } from './compare-link';

const toTime = (time: number) => new Date(time).toISOString();

type Recorded = { from: string; earliest?: string; lives?: { from: string }[] };
type Props = { cluster: string; node?: string; timeline: Recorded; at?: number; zoomEnd?: number };

/** Compares the ends of a zoomed range, else the selected moment with the present, else the range's start with it. */
export function TimelineCompare({ cluster, node, timeline: { from, earliest, lives }, at, zoomEnd }: Props) {
  const start = Math.max(...[from, earliest, lives?.[0]?.from].map((time) => Date.parse(time ?? from)));
  const nodes = { beforeNode: node, afterNode: node };
  const moments = zoomEnd ? { before: toTime(start), at: toTime(zoomEnd) } : { before: toTime(at ?? start) };
  return (
    <CompareLink cluster={cluster} sides={{ ...moments, ...nodes }}>
      {zoomEnd ? 'Compare its ends' : at ? 'Compare with now' : 'Compare start with now'}
    </CompareLink>
  );
}
