'use client';
import { CircleDashed, EyeOff, Globe, Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { NodeLinks } from '@/components/findings/node-links';
import { cellStyle } from '@/components/status/styles';
import { StatusBadge } from '@/components/status/status';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/section';
import { useShowMore } from '@/components/ui/show-more';
import { plural } from '@/lib/model/count';
import type { PortSummary } from '@/lib/model/inventory';
import type { Port } from '@/lib/model/port';

const STEP = 50;

const BINDINGS = {
  exposed: { label: 'Exposed', icon: Globe, nobody: 'Unknown owner' },
  loopback: { label: 'Loopback only', icon: Repeat, nobody: 'Unknown owner' },
  unbound: { label: 'No socket', icon: CircleDashed, nobody: 'Nothing' },
  unseen: { label: 'Out of sight', icon: EyeOff, nobody: 'Unknown' },
};

type Props = { cluster: string; port: Port };

export function HolderList({ holders, ...props }: Props & { holders: PortSummary['holders'] }) {
  const [shown, more] = useShowMore('holders', holders, { step: STEP });
  return (
    <Card className="divide-y">
      <ul aria-label="Holders" className="divide-y">
        {shown.map((holder) => {
          const { nodes, nodeCount, odd, ...use } = holder;
          return <Holder key={JSON.stringify(use)} holder={holder} {...props} />;
        })}
      </ul>
      {more && <div className="p-1">{more}</div>}
    </Card>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div className="min-w-0 max-sm:last:col-span-2">
      <dt className="text-xs text-muted">{name}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </div>
  );
}

function Holder({ cluster, port, holder }: Props & { holder: PortSummary['holders'][number] }) {
  const { owner, runsIn, unseen, declaredBy, forwardedBy, odd, nodes, nodeCount } = holder;
  const binding = unseen && holder.binding === 'unbound' ? 'unseen' : holder.binding;
  const { label, icon: Icon, nobody } = BINDINGS[binding];
  const status = cellStyle(holder);
  return (
    <li className="grid gap-x-8 gap-y-2.5 px-4 py-3 lg:grid-cols-2">
      <dl className="grid grid-cols-[1fr_auto] content-start gap-x-4 gap-y-2 sm:grid-cols-[3fr_2fr_3fr]">
        <Fact name={unseen && binding !== 'unseen' ? 'Last bound by' : 'Bound by'}>
          {owner ? <span className="font-semibold">{owner}</span> : nobody}
          {runsIn && <span className="block text-xs text-muted">{runsIn}</span>}
        </Fact>
        <Fact name="Binding">
          <Icon aria-hidden className="mr-1.5 inline size-3.5 align-[-2px] text-muted" />
          {label}
        </Fact>
        <Fact name={forwardedBy ? 'Taken by' : 'Declared by'}>
          {[forwardedBy ?? [], declaredBy].flat().join(', ') || <span className="text-muted">No pod or Service</span>}
        </Fact>
      </dl>
      <div className="flex min-w-0 flex-col gap-1.5">
        <p className="flex items-center gap-2">
          <StatusBadge status={status} />
          <span className="font-medium">on {plural(nodeCount, 'node')}</span>
          {odd && status.tone === 'neutral' && <Badge tone="accent">Unlike most nodes</Badge>}
        </p>
        <NodeLinks list={`with-${nodes[0]}`} cluster={cluster} nodes={nodes} nodeCount={nodeCount} port={port} />
      </div>
    </li>
  );
}
