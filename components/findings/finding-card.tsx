import type { ReactNode } from 'react';
import { SEVERITY_STYLES } from '@/components/status/styles';
import { StatusBadge } from '@/components/status/status';
import { Age } from '@/components/time/time';
import type { Finding } from '@/lib/model/finding';
import { FindingBody } from './finding-body';
import { FindingTags } from './finding-tags';

type Props = { finding: Finding; asOf: string; showNode?: boolean; actions?: ReactNode };

export function FindingCard({ finding, asOf, showNode, actions }: Props) {
  const { title, severity, node, since } = finding;
  return (
    <article aria-label={title} className="min-w-0 rounded-lg border bg-surface">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 border-b px-4 py-2.5">
        <StatusBadge status={SEVERITY_STYLES[severity]} />
        <h3 className="text-base font-semibold wrap-anywhere">{title}</h3>
        {showNode && node && <span className="text-muted wrap-anywhere">on {node}</span>}
        <FindingTags finding={finding} />
        {since && (
          <span className="ml-auto text-muted">
            for <Age since={since} asOf={asOf} />
          </span>
        )}
      </div>
      <div className="px-4 py-3">
        <FindingBody finding={finding} asOf={asOf} actions={actions} />
      </div>
    </article>
  );
}
