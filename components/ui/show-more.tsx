import { useState } from 'react';
import { formatCount } from '@/lib/model/count';
import { Button } from './button';

/** The first `step` items and, while some are left, a button that shows as many again. */
export function useShowMore<T>(items: T[], step: number) {
  const [limit, setLimit] = useState(step);
  const left = items.length - limit;
  const more = left > 0 && (
    <div className="p-1">
      <Button variant="ghost" size="sm" onClick={() => setLimit(limit + step)}>
        {left > step ? `Show ${step} more of ${formatCount(left)}` : `Show ${left} more`}
      </Button>
    </div>
  );
  return [items.slice(0, limit), more] as const;
}
