import { Eye } from 'lucide-react';
import { useParams } from 'next/navigation';
import { Badge } from '@/components/ui/badge';
import { Tooltip } from '@/components/ui/tooltip';
import { useCanEdit } from './use-can-edit';

/** Says why a page has no buttons that change anything. */
export function ViewerBadge() {
  const { cluster } = useParams<{ cluster?: string }>();
  if (useCanEdit(cluster)) return null;
  return (
    <Tooltip content="You are a viewer here. Silencing, incidents, notes and imports take an editor.">
      <span tabIndex={0} className="mx-1 flex shrink-0 rounded">
        <Badge tone="neutral" icon={Eye}>
          <span className="md:max-xl:sr-only">Read-only</span>
        </Badge>
      </span>
    </Tooltip>
  );
}
