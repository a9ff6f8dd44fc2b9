import type { Line } from './lines';

export const HEADER_HEIGHT = 66;
const isNarrow = (available: number) => available < 640;

/** A phone has no tooltip to tell the rest of a row's faults, so there they take a second line. */
export const lineHeight = ({ kind, row }: Line, available: number) =>
  kind === 'member' ? 28 : isNarrow(available) && row.faults.length > 0 ? 60 : 44;

/** The hatching's tile. Cells are whole tiles wide, so that it runs on from one to the next. */
const HATCH = 8;

const clamp = (value: number, least: number, most: number) => Math.floor(Math.max(least, Math.min(value, most)));

/** Few ports spread out to fill the width; many keep a width that their labels fit in, and scroll. */
export function columnWidths(available: number, columns: number) {
  const narrow = isNarrow(available);
  const least = narrow ? clamp(available * 0.46, 140, 220) : clamp(available * 0.25, 240, 400);
  const cell = HATCH * clamp((available - least) / columns / HATCH, narrow ? 8 : 9, 16);
  return { names: Math.max(least, Math.min(available - cell * columns, 520)), cell };
}
