import type { Cell } from '@/lib/model/matrix';

/** Gives what `make` derives from the cells. The question tells all else that it depends on. */
export type ShareCells = (cells: Cell[], question: string, make: () => Cell[]) => Cell[];

/** Rows of one pattern share their cells, and must go on sharing them for the matrix to fold them cheaply. */
export function cellSharing(): ShareCells {
  const derived = new Map<Cell[], Map<string, Cell[]>>();
  return (cells, question, make) => {
    const answers = derived.get(cells) ?? new Map<string, Cell[]>();
    derived.set(cells, answers);
    if (!answers.has(question)) answers.set(question, make());
    return answers.get(question)!;
  };
}
