/** Epoch milliseconds, `from` included and `to` not. `to` is Infinity while it lasts; an instant has `to` equal to `from`. */
export type Span = { from: number; to: number };

export const toSpan = ({ from, to }: { from: string; to: string | null }): Span => ({
  from: Date.parse(from),
  to: to === null ? Infinity : Date.parse(to),
});

export const contains = ({ from, to }: Span, time: number) => time >= from && time < to;

export const touches = (span: Span, range: Span) =>
  span.from <= range.to && (span.to > range.from || span.from >= range.from);

/** The parts of `span` that lie in `range` and in none of the gaps. */
export function knownParts(span: Span, range: Span, gaps: Span[]): Span[] {
  const parts: Span[] = [];
  let from = Math.max(span.from, range.from);
  const to = Math.min(span.to, range.to);
  for (const gap of gaps.filter((each) => each.from < to).sort((a, b) => a.from - b.from)) {
    if (gap.from > from) parts.push({ from, to: gap.from });
    from = Math.max(from, gap.to);
  }
  return from < to ? [...parts, { from, to }] : parts;
}

/** Where at least one of the spans lasts, and how many do. */
export function countOverlaps(spans: Span[]): (Span & { count: number })[] {
  const changes = new Map<number, number>();
  for (const { from, to } of spans) {
    changes.set(from, (changes.get(from) ?? 0) + 1);
    changes.set(to, (changes.get(to) ?? 0) - 1);
  }
  const steps = [...changes].filter(([, change]) => change !== 0).sort(([a], [b]) => a - b);
  let count = 0;
  return steps.flatMap(([from, change], index) => {
    count += change;
    return count > 0 ? [{ from, to: steps[index + 1]?.[0] ?? Infinity, count }] : [];
  });
}

/** Packs spans into the fewest rows in which none overlap. */
export function packRows<T extends Span>(spans: T[]): T[][] {
  const rows: T[][] = [];
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    const row = rows.find((each) => each.at(-1)!.to <= span.from);
    if (row) row.push(span);
    else rows.push([span]);
  }
  return rows;
}
