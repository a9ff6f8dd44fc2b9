import { SEVERITY_STYLES } from '@/components/status/styles';
import { StatusIcon } from '@/components/status/status';
import { plural } from '@/lib/model/count';
import type { Choice } from './incident-scope';

type Props = { groups: Choice[]; node?: string; unticked: string[]; onChange: (unticked: string[]) => void };

export function FindingChoice({ groups, node, unticked, onChange }: Props) {
  const toggle = (id: string) =>
    onChange(unticked.includes(id) ? unticked.filter((other) => other !== id) : [...unticked, id]);
  return (
    <fieldset className="relative flex min-w-0 flex-col gap-2">
      <legend className="mb-1 font-medium wrap-anywhere">
        {node ? `${node}, with its findings` : 'Findings, with their nodes'}
      </legend>
      {groups.length === 0 && <p className="text-muted">There are no findings at this moment.</p>}
      {groups.length > 0 && (
        <div className="max-h-72 divide-y overflow-y-auto rounded-md border">
          {groups.map((group) => (
            <label key={group.id} className="flex cursor-pointer items-start gap-2 px-2.5 py-1.5 hover:bg-subtle">
              <input
                type="checkbox"
                checked={!unticked.includes(group.id)}
                onChange={() => toggle(group.id)}
                className="mt-0.5 size-4 shrink-0 accent-ink"
              />
              <StatusIcon status={SEVERITY_STYLES[group.example.severity]} className="mt-0.5" />
              <span className="min-w-0 flex-1 wrap-anywhere">{group.example.title}</span>
              <span className="shrink-0 text-xs/5 text-muted">
                {group.example.state !== 'open' && `${group.example.state} · `}
                {group.example.node ? plural(group.nodeCount, 'node') : 'no node'}
              </span>
            </label>
          ))}
        </div>
      )}
      {groups.length > 2 && (
        <button
          type="button"
          onClick={() => onChange(unticked.length ? [] : groups.map(({ id }) => id))}
          className="link absolute -top-6 right-0 text-xs/5"
        >
          {unticked.length ? 'Select all' : 'Select none'}
        </button>
      )}
    </fieldset>
  );
}
