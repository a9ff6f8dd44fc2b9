import { Age } from '@/components/time/time';
import { formatCount } from '@/lib/model/count';
import type { Evidence } from '@/lib/model/finding';

export function EvidenceList({ evidence, asOf }: { evidence: Evidence[]; asOf: string }) {
  return (
    <ul aria-label="Evidence" className="flex flex-col gap-1">
      {evidence.map(({ type, text, count, at }, index) => (
        <li key={index} className="gap-2 sm:flex">
          <span className="max-sm:mr-2 sm:w-16 shrink-0 text-xs/5 text-muted capitalize">{type}</span>
          <span className="min-w-0 font-mono text-xs/5 wrap-anywhere">
            {text}{' '}
            {count !== undefined && count > 1 && (
              <span className="rounded bg-subtle px-1 font-sans font-semibold whitespace-nowrap">
                ×{formatCount(count)}
              </span>
            )}{' '}
            {at && (
              <span className="font-sans whitespace-nowrap text-muted">
                {type === 'process' ? 'started' : 'last'} <Age since={at} asOf={asOf} /> ago
              </span>
            )}
          </span>
        </li>
      ))}
    </ul>
  );
}
