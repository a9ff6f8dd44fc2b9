'use client';
import { ChevronsDownUp, ChevronsUpDown } from 'lucide-react';
import { parseAsArrayOf, parseAsString, useQueryState } from 'nuqs';
import { useCallback, useMemo } from 'react';
import { useAt } from '@/components/time/at';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/section';
import type { Matrix as MatrixData } from '@/lib/model/matrix';
import { Grid } from './grid';
import { Legend } from './legend';
import { layOutLines } from './lines';
import { linksOf } from './links';
import { ALL, toggleRow } from './unfolding';

const unfoldParser = parseAsArrayOf(parseAsString).withDefault([]);

type Props = {
  matrix: Pick<MatrixData, 'rows' | 'columns'>;
  asOf: string;
  /** Without it the matrix is a frozen copy, and links to nothing. */
  cluster?: string;
  label?: string;
};

export function Matrix({ matrix: { rows, columns }, asOf, cluster, label = 'Ports by node' }: Props) {
  const [at] = useAt();
  const [unfolding, setUnfolding] = useQueryState('unfold', unfoldParser);
  const lines = useMemo(() => layOutLines(rows, unfolding), [rows, unfolding]);
  const links = useMemo(() => (cluster ? linksOf(cluster, at) : undefined), [cluster, at]);
  const toggle = useCallback((key: string) => void setUnfolding((old) => toggleRow(old, key)), [setUnfolding]);
  const anyUnfolded = lines.length > rows.length;

  return (
    <Card className="flex flex-col overflow-clip">
      <Grid label={label} lines={lines} columns={columns} asOf={asOf} links={links} onToggle={toggle} />
      <div className="sticky bottom-0 -mt-px flex min-h-9 flex-wrap items-center gap-x-4 gap-y-1 border-t bg-surface px-3 py-1 max-lg:static max-lg:py-2 lg:flex-nowrap">
        {rows.some(({ nodes }) => nodes.length > 1) && (
          <Button
            size="sm"
            icon={anyUnfolded ? ChevronsDownUp : ChevronsUpDown}
            onClick={() => setUnfolding(anyUnfolded ? [] : [ALL])}
          >
            {anyUnfolded ? 'Fold all' : 'Unfold all'}
          </Button>
        )}
        <Legend />
      </div>
    </Card>
  );
}
