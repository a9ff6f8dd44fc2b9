import clsx from 'clsx';
import { X } from 'lucide-react';
import { CELL_STYLES } from '@/components/status/styles';
import { Button } from '@/components/ui/button';
import { Select } from '@/components/ui/input';
import { FactFilter } from './fact-filter';
import { FilterField } from './filter-field';
import { FilterRefusal } from './filter-refusal';
import { isFiltered, useFilters } from './filters';

export function FilterBar({ refusal }: { refusal?: string }) {
  const [filters, setFilters] = useFilters();
  return (
    <div role="search" aria-label="Filter nodes" className="flex flex-col gap-1.5">
      <div className="grid grid-cols-2 gap-2 lg:flex">
        <FilterField name="node" />
        <FilterField name="selector" />
        <FilterField name="port" />
        <FilterField name="owner" />
        <Select
          aria-label="State"
          value={filters.state}
          onChange={({ target }) => setFilters({ state: target.value })}
          className={clsx('lg:w-40', filters.state && '*:border-accent')}
        >
          <option value="">Any state</option>
          <optgroup label="Nodes that are">
            <option value="faulty">Faulty</option>
            <option value="stale">Stale</option>
            <option value="healthy">Healthy</option>
          </optgroup>
          <optgroup label="Nodes with a port that is">
            {Object.entries(CELL_STYLES).map(([state, { label }]) => (
              <option key={state} value={state}>
                {label}
              </option>
            ))}
          </optgroup>
        </Select>
        <Button variant="ghost" icon={X} disabled={!isFiltered(filters) && !refusal} onClick={() => setFilters(null)}>
          Clear filters
        </Button>
      </div>
      <FactFilter />
      <FilterRefusal>{refusal}</FilterRefusal>
    </div>
  );
}
