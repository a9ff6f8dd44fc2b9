import { nodesOf } from '@/components/findings/group-row';
import { NodeLinks } from '@/components/findings/node-links';
import { SEVERITY_LOOKS } from '@/components/status/looks';
import { StatusIcon } from '@/components/status/status';
import { plural } from '@/lib/model/count';
import type { FindingGroup } from '@/lib/model/finding';

type Props = { groups: FindingGroup[]; nodes?: string[]; unticked: string[]; onChange: (unticked: string[]) => void };

export function FindingChoice({ groups, nodes, unticked, onChange }: Props) {
  const toggle = (key: string) =>
    onChange(unticked.includes(key) ? unticked.filter((other) => other !== key) : [...unticked, key]);
  return (
    <fieldset className="relative flex min-w-0 flex-col gap-2">
      <legend className="mb-1 font-medium">{nodes ? 'Nodes and findings' : 'Findings, with their nodes'}</legend>
      {nodes && <NodeLinks list="chosen" nodes={nodes} />}
      {groups.length === 0 && <p className="text-muted">There are no findings at this moment.</p>}
      {groups.length > 0 && (
        <div className="max-h-72 divide-y overflow-y-auto rounded-md border">
          {groups.map((group) => (
            <label key={group.key} className="flex cursor-pointer items-start gap-2 px-2.5 py-1.5 hover:bg-subtle">
              <input
                type="checkbox"
                checked={!unticked.includes(group.key)}
                onChange={() => toggle(group.key)}
                className="mt-0.5 size-4 shrink-0 accent-ink"
              />
              <StatusIcon look={SEVERITY_LOOKS[group.example.severity]} className="mt-0.5" />
              <span className="min-w-0 flex-1 wrap-anywhere">{group.example.title}</span>
              <span className="shrink-0 text-xs/5 text-muted">
                {group.example.state !== 'open' && `${group.example.state} · `}
                {group.example.node ? plural(nodesOf(group).length, 'node') : 'no node'}
              </span>
            </label>
          ))}
        </div>
      )}
      {groups.length > 2 && (
        <button
          type="button"
          onClick={() => onChange(unticked.length ? [] : groups.map(({ key }) => key))}
          className="link absolute -top-6 right-0 text-xs/5"
        >
          {unticked.length ? 'Select all' : 'Select none'}
        </button>
      )}
    </fieldset>
  );
}
