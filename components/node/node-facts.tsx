import { CircleOff, LogOut, Pause } from 'lucide-react';
import type { ReactNode } from 'react';
import { SIGHT_STYLES } from '@/components/status/styles';
import { StatusBadge } from '@/components/status/status';
import { Age } from '@/components/time/time';
import { Badge } from '@/components/ui/badge';
import type { NodeResponse } from '@/lib/model/api';

function Fact({ name, children }: { name: string; children: ReactNode }) {
  if (!children) return null;
  return (
    <span className="wrap-anywhere">
      {name} <span className="text-ink">{children}</span>
    </span>
  );
}

/** `live`: the report shows the present, and the cluster is connected. */
export function NodeFacts({ report: { sight, node, pool, asOf }, live }: { report: NodeResponse; live: boolean }) {
  return (
    <>
      <span className="flex flex-wrap gap-1.5 empty:hidden">
        {(sight !== 'live' || live) && <StatusBadge status={SIGHT_STYLES[sight]} />}
        {node?.ready === true && <Badge>Ready</Badge>}
        {node?.ready === false && (
          <Badge tone="warning" icon={CircleOff}>
            NotReady
          </Badge>
        )}
        {node?.cordoned && <Badge icon={Pause}>Cordoned</Badge>}
        {node?.leaving && <Badge icon={LogOut}>Being removed</Badge>}
      </span>
      <Fact name="Pool">{node && pool}</Fact>
      <Fact name="Address">{node?.addresses[0]}</Fact>
      <Fact name="kubelet">{node?.kubeletVersion}</Fact>
      <Fact name="OS">{node?.osImage}</Fact>
      <Fact name="Kernel">{node?.kernelVersion}</Fact>
      <Fact name="Age">{node?.createdAt && <Age since={node.createdAt} asOf={asOf} />}</Fact>
    </>
  );
}
