'use client';
import clsx from 'clsx';
import { parseAsArrayOf, parseAsString, useQueryState } from 'nuqs';
import { useCallback, useDeferredValue, useMemo } from 'react';
import { useAt } from '@/components/time/at';
import { Card } from '@/components/ui/section';
import type { MatrixSummary } from '@/lib/model/matrix';
import { FoldAll } from './fold-all';
import { Grid } from './grid';
import { Legend } from './legend';
import { layOutLines } from './lines';
import { linksOf } from './links';
import { ALL, toggleRow } from '@/lib/model/unfolding';

const unfoldParser = parseAsArrayOf(parseAsString).withDefault([]);
export const useUnfolding = () => useQueryState('unfold', unfoldParser);

type Props = {
  matrix: Pick<MatrixSummary, 'rows' | 'columns'>;
  asOf: string;
  /** Without it the matrix is a frozen copy, and links to nothing. */
  cluster?: string;
  label?: string;
  /** The cells may have changed since they were seen. */
  outdated?: boolean;
};

export function Matrix({ matrix, asOf, cluster, label = 'Ports by node', outdated }: Props) {
  // Deferred, so that drawing a new response does not hold up typing in the filters.
  const { rows, columns } = useDeferredValue(matrix);
  const [at] = useAt();
  const [unfolding, setUnfolding] = useUnfolding();
  const lines = useMemo(() => layOutLines(rows, unfolding), [rows, unfolding]);
  const links = useMemo(() => (cluster ? linksOf(cluster, at) : undefined), [cluster, at]);
  const toggle = useCallback((key: string) => void setUnfolding((old) => toggleRow(old, key)), [setUnfolding]);
  const unfolded = lines.length > rows.length;
  const foldable = rows.some(({ nodeCount }) => nodeCount > 1);
  const corner = useMemo(
    () => foldable && <FoldAll unfolded={unfolded} onClick={() => setUnfolding(unfolded ? [] : [ALL])} />,
    [foldable, unfolded, setUnfolding],
  );

  return (
    <Card className={clsx('flex flex-col overflow-clip', outdated && 'outdated')}>
      <Grid
        label={outdated ? `${label}, as last seen` : label}
        lines={lines}
        columns={columns}
        asOf={asOf}
        links={links}
        corner={corner}
        onToggle={toggle}
      />
      <div className="px-3 py-2 lg:order-first lg:border-b">
        <Legend />
      </div>
    </Card>
  );
}
