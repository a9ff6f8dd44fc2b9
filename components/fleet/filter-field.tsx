import { FilterInput } from '@/components/ui/filter-input';
import { useFilters } from './filters';

const FIELDS = {
  node: { label: 'Node', placeholder: 'part of a name' },
  selector: { label: 'Labels', placeholder: 'key=value' },
  port: { label: 'Port', placeholder: '80-90, udp/53' },
  owner: { label: 'Owner', placeholder: 'process or pod' },
};

export function FilterField({ name }: { name: keyof typeof FIELDS }) {
  const [filters, setFilters] = useFilters();
  return (
    <FilterInput
      {...FIELDS[name]}
      value={filters[name]}
      onChange={(value, history) => setFilters({ [name]: value }, { history })}
      className="flex-1"
    />
  );
}
