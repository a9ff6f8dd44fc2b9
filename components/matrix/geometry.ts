import { sightStyleOf } from './describe';
import type { Line } from './lines';

export const HEADER_HEIGHT = 66;
const NAME_HEIGHT = 28;
const NOTE_HEIGHT = 16;
/** What a line of notes holds on a phone, with room left for wrapping between words. */
const NOTE_CHARACTERS = 18;
const MAX_NOTE_LINES = 5;

/** The width of the hatch pattern's tile. Cells are a whole number of tiles wide, so the pattern lines up across them. */
const HATCH = 8;

const clamp = (value: number, least: number, most: number) => Math.floor(Math.max(least, Math.min(value, most)));
export const isNarrow = (available: number) => available < 640;

/** A phone has no tooltip to tell the rest of a row's faults, so there the row grows to hold them. */
export function lineHeight({ kind, row }: Line, narrow: boolean) {
  if (kind === 'member') return NAME_HEIGHT;
  if (!narrow || row.faults.length === 0) return NAME_HEIGHT + NOTE_HEIGHT;
  const notes = Math.ceil(row.faults.join(' · ').length / NOTE_CHARACTERS) + (sightStyleOf(row) ? 1 : 0);
  return NAME_HEIGHT + NOTE_HEIGHT * Math.min(notes, MAX_NOTE_LINES);
}

export const noteLinesIn = (height: number) => (height - NAME_HEIGHT) / NOTE_HEIGHT;

/** Few ports spread out to fill the width; many keep a width that their labels fit in, and scroll. */
export function columnWidths(available: number, columns: number) {
  const narrow = isNarrow(available);
  const least = narrow ? clamp(available * 0.46, 140, 220) : clamp(available * 0.25, 240, 400);
  const cell = HATCH * clamp((available - least) / columns / HATCH, narrow ? 8 : 9, 16);
  return { names: Math.max(least, Math.min(available - cell * columns, 520)), cell };
}
