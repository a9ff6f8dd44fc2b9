import { Input } from '@/components/ui/input';
import { plural, someOf } from '@/lib/model/count';
import type { Chosen } from './chosen';

/** `nodes` is undefined until the server has said where the file will go. */
type Props = { file: Chosen; nodes?: string[]; onChange: (node: string) => void };

/** The node that a file will go to, in a field that changes it. */
export function FileNode({ file, nodes, onChange }: Props) {
  if (nodes && nodes.length !== 1 && !file.node) {
    return (
      <span className="truncate text-xs/7 text-muted">
        {nodes.length ? `${plural(nodes.length, 'node')}: ${someOf(nodes)}` : 'None: it has the cluster’s objects'}
      </span>
    );
  }
  return (
    <Input
      aria-label={`Node of ${file.name}`}
      value={file.node ?? nodes?.[0] ?? ''}
      placeholder={nodes?.[0] ?? 'Named when it is read'}
      maxLength={253}
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      className="!h-7 flex-1"
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
