import type { Cell, NodeRow } from '@/lib/model/matrix';
import { once } from '@/lib/model/once';
import type { PatternCell, StoredRow } from './stored-shapes';

const withUsers = (row: NodeRow, list: 'cells' | 'randomCells'): PatternCell[] =>
  row[list].map((cell, index) => Object.assign({}, cell, row.users?.[list][index]));

export const patternKey = (row: NodeRow) => row.users?.pattern ?? row.pattern;
export const patternCells = (row: NodeRow) => withUsers(row, 'cells');

export function toStoredRow(row: NodeRow): StoredRow {
  const indexes = new Map<string, number>();
  const shapes: PatternCell[] = [];
  const random = withUsers(row, 'randomCells').flatMap((cell) => {
    const shape = { ...cell, port: 0 };
    const key = JSON.stringify(shape);
    if (!indexes.has(key)) indexes.set(key, shapes.push(shape) - 1);
    return [indexes.get(key)!, cell.port];
  });
  const { name, pool, sight, heardAt, partial, notReady, addresses, ranges, users } = row;
  return {
    name,
    pool,
    sight,
    heardAt,
    partial,
    notReady,
    addresses,
    ranges,
    pattern: patternKey(row),
    shapes,
    random,
    users: users && { cellsPattern: row.pattern, unlisted: users.unlisted, sources: users.sources },
  };
}

/** Reads many rows, and lets them share what they have in common. */
export function rowReader() {
  const parseEnding = once((ending: string): Partial<StoredRow> => JSON.parse(`{${ending}`));
  const split = once((stored: PatternCell[]) => ({
    cells: stored.map(({ runsIn, declaredBy, bindings, ...cell }): Cell => cell),
    users: stored.map(({ runsIn, declaredBy, bindings }) => ({ runsIn, declaredBy, bindings })),
  }));

  return {
    /** Keys are sorted, so a row ends in `shapes`, `sight` and `users`: most of its text, and the same on most nodes. */
    parse(json: string): StoredRow {
      const cut = json.indexOf(',"shapes":');
      return Object.assign(JSON.parse(`${json.slice(0, cut)}}`), parseEnding(json.slice(cut + 1)));
    },

    restore(stored: StoredRow, patternCells: PatternCell[]): NodeRow {
      const { name, pool, sight, heardAt, partial, notReady, addresses, ranges, pattern, random } = stored;
      const [fixed, shapes] = [split(patternCells), split(stored.shapes)];
      const row: NodeRow = { name, pool, sight, partial, pattern, cells: fixed.cells, randomCells: [] };
      if (heardAt) row.heardAt = heardAt;
      if (notReady) row.notReady = notReady;
      if (addresses) row.addresses = addresses;
      if (ranges) row.ranges = ranges;
      if (stored.users) {
        row.pattern = stored.users.cellsPattern;
        const { unlisted, sources } = stored.users;
        row.users = { pattern, cells: fixed.users, randomCells: [], unlisted, sources };
      }
      for (let pair = 0; pair < random.length; pair += 2) {
        row.randomCells.push({ ...shapes.cells[random[pair]!]!, port: random[pair + 1]! });
        row.users?.randomCells.push(shapes.users[random[pair]!]!);
      }
      return row;
    },
  };
}
