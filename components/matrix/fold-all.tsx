import { ChevronsDownUp, ChevronsUpDown } from 'lucide-react';
import { Button } from '@/components/ui/button';

/** It sits in the grid's corner, where the arrow keys reach it. */
export function FoldAll({ unfolded, onClick }: { unfolded: boolean; onClick: () => void }) {
  return (
    <Button size="sm" variant="ghost" tabIndex={-1} icon={unfolded ? ChevronsDownUp : ChevronsUpDown} onClick={onClick}>
      {unfolded ? 'Fold all' : 'Unfold all'}
    </Button>
  );
}
