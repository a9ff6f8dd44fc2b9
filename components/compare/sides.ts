import { parseAsString, useQueryStates } from 'nuqs';
import { withParams } from '@/components/api/url';
import { comparePath } from '@/lib/model/paths';

// Not parsed here: the server validates them, and says what is wrong.
const text = parseAsString;
const PARSERS = {
  before: text,
  beforeCluster: text,
  beforePool: text,
  beforeNode: text,
  at: text,
  afterPool: text,
  afterNode: text,
};

/** The two sides, as the route takes them. The after side's cluster is the one in the path. */
export type Sides = Record<keyof typeof PARSERS, string | null>;

export const useSides = () => useQueryStates(PARSERS, { history: 'push' });

export const compareUrl = (cluster: string, sides: Partial<Sides>) => withParams(comparePath(cluster), sides);

/** One side, as its form shows it. An empty value is the present, or every pool or node. */
export type SideChoice = { cluster: string; at: string | null; pool: string | null; node: string | null };

export const urlOfChoices = (before: SideChoice, after: SideChoice) =>
  compareUrl(after.cluster, {
    before: before.at,
    beforeCluster: before.cluster === after.cluster ? null : before.cluster,
    beforePool: before.pool,
    beforeNode: before.node,
    at: after.at,
    afterPool: after.pool,
    afterNode: after.node,
  });
