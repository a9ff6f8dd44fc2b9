import type { NodeRow } from '@/lib/model/matrix';
import { once } from '@/lib/model/once';
import { canonicalJson } from './encoding';
import type { StoredCell, StoredRow } from './stored-shapes';

export function toStoredRow({ cells, randomCells, ...rest }: NodeRow): StoredRow {
  const indexes = new Map<string, number>();
  const shapes: StoredCell[] = [];
  const random = randomCells.flatMap((cell) => {
    const shape = { ...cell, port: 0 };
    const key = canonicalJson(shape);
    if (!indexes.has(key)) indexes.set(key, shapes.push(shape) - 1);
    return [indexes.get(key)!, cell.port];
  });
  return { ...rest, shapes, random };
}

/**
 * Reads many rows. Their keys are sorted, so each ends in `shapes` and `sight`. That is most of its text, and is the
 * same on most nodes, so it is parsed once.
 */
export function storedRowParser(): (json: string) => StoredRow {
  const parseEnding = once((ending: string): Pick<StoredRow, 'shapes' | 'sight'> => JSON.parse(`{${ending}`));
  return (json) => {
    const cut = json.indexOf(',"shapes":');
    return Object.assign(JSON.parse(`${json.slice(0, cut)}}`), parseEnding(json.slice(cut + 1)));
  };
}

export function fromStoredRow(stored: StoredRow, cells: StoredCell[]): NodeRow {
  const { name, pool, sight, heardAt, partial, pattern, shapes, random } = stored;
  const randomCells: StoredCell[] = [];
  for (let pair = 0; pair < random.length; pair += 2) {
    randomCells.push({ ...shapes[random[pair]!]!, port: random[pair + 1]! });
  }
  return { name, pool, sight, partial, pattern, cells, randomCells, ...(heardAt && { heardAt }) };
}
