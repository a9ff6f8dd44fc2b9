import clsx from 'clsx';
import { formatCount } from '@/components/ui/count';
import { Card } from '@/components/ui/section';
import type { Shares } from './shares';

const LOOKS: Record<keyof Shares, { label: string; fill: string }> = {
  faulty: { label: 'With a fault', fill: 'bg-critical' },
  exposed: { label: 'Exposed', fill: 'bg-muted' },
  loopback: { label: 'Loopback only', fill: 'bg-line-strong' },
  unbound: { label: 'Without a socket', fill: 'border border-dashed border-muted bg-subtle' },
  free: { label: 'Free', fill: 'border border-line-strong' },
  unknown: { label: 'Unknown', fill: 'hatched border border-line-strong' },
};

export function ShareBar({ shares }: { shares: Shares }) {
  const parts = (Object.keys(LOOKS) as (keyof Shares)[]).map((key) => ({ ...LOOKS[key], count: shares[key] }));
  return (
    <Card role="group" aria-label="Nodes by their use of the port" className="flex flex-col gap-3 px-4 py-3">
      <dl className="grid grid-cols-3 gap-x-3 gap-y-2 md:grid-cols-6">
        {parts.map(({ label, fill, count }) => (
          <div key={label}>
            <dt className="flex gap-1.5 text-xs text-muted">
              <span className={clsx('mt-[3px] size-2.5 shrink-0 rounded-xs', fill)} />
              {label}
            </dt>
            <dd className={clsx('pl-4 text-lg tabular-nums', count ? 'font-semibold' : 'text-muted')}>
              {formatCount(count)}
              {count > 0 && <span className="text-xs font-normal text-muted"> {count === 1 ? 'node' : 'nodes'}</span>}
            </dd>
          </div>
        ))}
      </dl>
      <div aria-hidden className="flex h-2.5 gap-0.5">
        {parts.map(
          ({ label, fill, count }) =>
            count > 0 && <div key={label} style={{ flexGrow: count }} className={clsx('min-w-1.5 rounded-xs', fill)} />,
        )}
      </div>
    </Card>
  );
}
