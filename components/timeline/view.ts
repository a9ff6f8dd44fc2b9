import { parseAsIsoDateTime, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { Span } from './spans';
import { DAY, HOUR, MINUTE } from './ticks';

export const PRESETS = { '15m': 15 * MINUTE, '1h': HOUR, '6h': 6 * HOUR, '24h': DAY, '7d': 7 * DAY, '30d': 30 * DAY };
export type Preset = keyof typeof PRESETS;

/** Asked for no range, the server gives this much, or all that is recorded if that is less. */
const DEFAULT_PRESET = '24h';

const PARSERS = {
  range: parseAsStringLiteral(Object.keys(PRESETS) as Preset[]),
  from: parseAsIsoDateTime,
  to: parseAsIsoDateTime,
  timeline: parseAsStringLiteral(['chart', 'table']).withDefault('chart'),
  lanes: parseAsStringLiteral(['folded', 'all']).withDefault('folded'),
};

/** How timelines are shown, kept in the URL. */
export function useTimelineView() {
  const [{ range, from, to, timeline, lanes }, set] = useQueryStates(PARSERS, { history: 'push' });
  return {
    preset: range ?? undefined,
    zoom: from && to && from < to ? { from: from.getTime(), to: to.getTime() } : undefined,
    table: timeline === 'table',
    unfolded: lanes === 'all',
    setPreset: (preset?: Preset) => set({ range: preset ?? null, from: null, to: null }),
    setZoom: (zoom?: Span) => set({ from: zoom ? new Date(zoom.from) : null, to: zoom ? new Date(zoom.to) : null }),
    setTable: (table: boolean) => set({ timeline: table ? 'table' : 'chart' }),
    setUnfolded: (unfolded: boolean) => set({ lanes: unfolded ? 'all' : 'folded' }),
  };
}

/**
 * The range to ask for, or nothing where the server's default will do. A preset ends at `now`, unless the selected
 * moment lies before it: then it surrounds that moment, so that an old link shows what it was about.
 */
export function wantedRange(preset: Preset | undefined, now: number, at?: number): Span | undefined {
  const length = PRESETS[preset ?? DEFAULT_PRESET];
  if (at !== undefined && at < now - length) return { from: at - length / 2, to: at + length / 2 };
  return preset && { from: now - length, to: now };
}

/** The preset that is as long as what is drawn. */
export const presetOf = ({ from, to }: Span) =>
  (Object.keys(PRESETS) as Preset[]).find((preset) => PRESETS[preset] === to - from);

/** `range` within `bounds`. Where they do not meet, `bounds`. */
export function clampRange(range: Span, bounds: Span): Span {
  const [from, to] = [Math.max(range.from, bounds.from), Math.min(range.to, bounds.to)];
  return from < to ? { from, to } : bounds;
}
