import { X } from 'lucide-react';
import { Button } from '@/components/ui/button';
import { useFilters } from './filters';

/** It has no field to type in: a search result or a lead sets it. */
export function FactFilter() {
  const [{ fact }, setFilters] = useFilters();
  if (!fact) return null;
  return (
    <p className="flex flex-wrap items-center gap-x-2 text-muted">
      <span className="min-w-0 wrap-anywhere">
        Only nodes with <span className="font-mono text-ink">{fact}</span>
      </span>
      <Button variant="ghost" size="sm" icon={X} onClick={() => setFilters({ fact: null })}>
        Remove
      </Button>
    </p>
  );
}
