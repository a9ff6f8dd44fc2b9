import type { Line } from './lines';

export const HEADER_HEIGHT = 66;
const NAME_HEIGHT = 28;
const NOTE_HEIGHT = 16;

/** The width of the hatch pattern's tile. Cells are a whole number of tiles wide, so the pattern lines up across them. */
const HATCH = 8;

const clamp = (value: number, least: number, most: number) => Math.floor(Math.max(least, Math.min(value, most)));
export const isNarrow = (available: number) => available < 640;

/** On a phone it is only the least height: there is no tooltip to tell the rest of a row's faults, so the row grows to hold them. */
export const lineHeight = ({ kind }: Line) => NAME_HEIGHT + (kind === 'member' ? 0 : NOTE_HEIGHT);

/** Few ports spread out to fill the width; many keep a width that their labels fit in, and scroll. */
export function columnWidths(available: number, columns: number) {
  const narrow = isNarrow(available);
  const least = narrow ? clamp(available * 0.46, 140, 220) : clamp(available * 0.25, 240, 400);
  const cell = HATCH * clamp((available - least) / columns / HATCH, narrow ? 8 : 9, 16);
  return { names: Math.max(least, Math.min(available - cell * columns, 520)), cell };
}
