'use client';
import { Bell } from 'lucide-react';
import { EditorsOnly } from '@/components/access/editors-only';
import { api } from '@/components/api/client';
import { NodeLinks } from '@/components/findings/node-links';
import { SEVERITY_STYLES } from '@/components/status/styles';
import { StatusBadge } from '@/components/status/status';
import { Button } from '@/components/ui/button';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { Link } from '@/components/ui/link';
import { useWrite } from '@/components/write/use-write';
import { WriteError } from '@/components/write/write-error';
import { plural } from '@/lib/model/count';
import { clusterPath, groupPath, silencesPath, segment } from '@/lib/model/paths';
import type { ListedSilence } from '@/lib/model/silence';
import { coverageText, SilenceSummary } from './silence-summary';

type Props = { cluster: string; silence: ListedSilence };

export function SilenceRow({ cluster, silence }: Props) {
  const { groups, groupCount } = silence.covers;
  return (
    <li className="grid items-start gap-x-6 gap-y-3 px-4 py-3 md:grid-cols-[minmax(0,1fr)_minmax(0,1fr)_auto]">
      <SilenceSummary silence={silence} />
      <div className="flex min-w-0 flex-col gap-1.5 wrap-anywhere">
        <p className="font-medium">{coverageText(silence)}</p>
        {groupCount === 0 && <p className="text-muted">It will mute what matches, until it expires or is lifted.</p>}
        {groups.map(({ id, title, severity, nodes, nodeCount }) => (
          <div key={id} className="flex flex-col gap-1">
            <p>
              <StatusBadge status={SEVERITY_STYLES[severity]} />{' '}
              <Link href={groupPath(cluster, id)} className="link">
                {title}
              </Link>
              {nodeCount > nodes.length && <span className="text-muted"> on {plural(nodeCount, 'node')}, first:</span>}
            </p>
            <NodeLinks list={`${silence.id}-${id}`} cluster={cluster} nodes={nodes} />
          </div>
        ))}
        {groupCount > groups.length && (
          <p className="text-muted">and {plural(groupCount - groups.length, 'more group')}</p>
        )}
      </div>
      <div>
        <EditorsOnly cluster={cluster}>
          <LiftButton cluster={cluster} silence={silence} />
        </EditorsOnly>
      </div>
    </li>
  );
}

function LiftButton({ cluster, silence }: Props) {
  const lift = useWrite(clusterPath(cluster), () =>
    api(`${silencesPath(cluster)}/${segment<'id'>(silence.id)}`, { method: 'DELETE' }),
  );
  return (
    <Dialog
      title="Lift this silence?"
      description={`${coverageText(silence)}. A finding opens again as soon as no silence covers it.`}
      onOpenChange={() => lift.reset()}
      trigger={
        <Button size="sm" icon={Bell}>
          Lift
        </Button>
      }
    >
      <SilenceSummary silence={silence} />
      <WriteError title="The silence was not lifted." error={lift.error} />
      <DialogActions>
        <Button variant="primary" disabled={lift.isPending} onClick={() => lift.mutate()}>
          Lift silence
        </Button>
      </DialogActions>
    </Dialog>
  );
}
