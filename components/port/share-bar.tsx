import clsx from 'clsx';
import { Card } from '@/components/ui/section';
import { formatCount } from '@/lib/model/count';
import type { Shares } from './shares';

const STYLES: Record<keyof Shares, { label: string; fill: string }> = {
  exposed: { label: 'Exposed', fill: 'bg-muted' },
  loopback: { label: 'Loopback only', fill: 'bg-line-strong' },
  unbound: { label: 'No socket', fill: 'border border-dashed border-muted bg-subtle' },
  free: { label: 'Free', fill: 'border border-faint' },
  unknown: { label: 'Unknown', fill: 'hatched border border-line-strong bg-subtle' },
};

export function ShareBar({ shares }: { shares: Shares }) {
  const parts = (Object.keys(STYLES) as (keyof Shares)[]).map((key) => ({ ...STYLES[key], ...shares[key] }));
  return (
    <Card role="group" aria-label="Nodes by their use of the port" className="flex flex-col gap-3 px-4 py-3">
      <dl className="grid grid-cols-2 gap-2 sm:grid-cols-3 md:grid-cols-5">
        {parts.map(({ label, fill, nodes, faulty }) => (
          <div key={label}>
            <dt className="flex items-center gap-1.5 text-xs whitespace-nowrap text-muted">
              <span className={clsx('size-2.5 shrink-0 rounded-xs', fill)} />
              {label}
            </dt>
            <dd className="flex flex-wrap items-baseline gap-x-2 pl-4 text-xs text-muted">
              <span>
                <span className={clsx('text-lg tabular-nums', nodes && 'font-semibold text-ink')}>
                  {formatCount(nodes)}
                </span>
                {nodes > 0 && (nodes === 1 ? ' node' : ' nodes')}
              </span>
              {faulty > 0 && <span className="font-medium text-critical">{formatCount(faulty)} faulty</span>}
            </dd>
          </div>
        ))}
      </dl>
      <div aria-hidden className="flex h-2.5 gap-0.5">
        {parts
          .filter(({ nodes }) => nodes > 0)
          .map(({ label, fill, nodes, faulty }) => (
            <div key={label} style={{ flexGrow: nodes }} className={clsx('relative min-w-1.5 rounded-xs', fill)}>
              {faulty > 0 && (
                <div
                  style={{ width: `${(100 * faulty) / nodes}%` }}
                  className="absolute top-full mt-0.5 h-0.5 min-w-1.5 bg-critical"
                />
              )}
            </div>
          ))}
      </div>
    </Card>
  );
}
