import clsx from 'clsx';
import { CircleCheck, CircleHelp, Clapperboard } from 'lucide-react';
import { CONNECTION_STYLES, SEVERITY_STYLES } from '@/components/status/styles';
import { StatusBadge } from '@/components/status/status';
import { Age } from '@/components/time/time';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { TONE_FILL } from '@/components/ui/tone';
import type { ClusterSummary } from '@/lib/model/cluster';
import { formatCount, plural } from '@/lib/model/count';
import { clusterPath } from '@/lib/model/paths';
import { isWhollySeen, unseenNodes } from './cluster-health';

export const COLUMNS = 'grid grid-cols-[1fr_auto] gap-x-6 gap-y-2 px-4 md:grid-cols-[3fr_3fr_2fr_9rem]';

export function ClusterRow({ cluster, now }: { cluster: ClusterSummary; now: number }) {
  const { name, title, source, connection, nodes } = cluster;
  const status = CONNECTION_STYLES[connection.state];
  const unseen = unseenNodes(cluster);
  const causes = [...new Set(connection.problems.map(({ message }) => message))];
  return (
    <li className={`${COLUMNS} items-start py-3`}>
      <div className="min-w-0 wrap-anywhere max-md:col-span-2">
        <Link href={clusterPath(name)} className="link text-base/5 font-semibold">
          {title}
        </Link>
      </div>
      <Findings cluster={cluster} />
      <p className="tabular-nums">
        {nodes > 0 || connection.state === 'connected' ? plural(nodes, 'node') : 'None read'}
        {unseen > 0 && <span className="text-muted">, {formatCount(unseen)} without fresh data</span>}
      </p>
      <div>
        {source === 'demo' ? (
          <Badge tone="accent" icon={Clapperboard}>
            Recording
          </Badge>
        ) : (
          <StatusBadge status={status} />
        )}
      </div>
      {(causes.length > 0 || connection.dataAt) && (
        <div className={clsx('col-span-full rounded-md px-2.5 py-1.5 wrap-anywhere', TONE_FILL[status.tone])}>
          {causes.map((cause) => (
            <p key={cause}>{cause}</p>
          ))}
          {connection.dataAt && (
            <p>
              What is shown is <Age since={connection.dataAt} asOf={now} /> old.
            </p>
          )}
        </div>
      )}
    </li>
  );
}

function Findings({ cluster }: { cluster: ClusterSummary }) {
  const { critical, warning, info, pending, silenced } = cluster.findings;
  const lesser = [
    pending && `${formatCount(pending)} pending`,
    silenced && `${formatCount(silenced)} silenced`,
    info && plural(info, 'note'),
  ].filter(Boolean);
  return (
    <div className="flex flex-wrap items-center gap-1.5 max-md:col-span-2">
      {critical > 0 && <StatusBadge status={SEVERITY_STYLES.critical}>{formatCount(critical)} critical</StatusBadge>}
      {warning > 0 && <StatusBadge status={SEVERITY_STYLES.warning}>{plural(warning, 'warning')}</StatusBadge>}
      {critical + warning === 0 &&
        (isWhollySeen(cluster) ? (
          <Badge tone="ok" icon={CircleCheck}>
            No open faults
          </Badge>
        ) : (
          <Badge icon={CircleHelp}>{cluster.connection.state === 'lost' ? 'Unknown' : 'No faults in sight'}</Badge>
        ))}
      <span className="text-xs text-muted">{lesser.join(' · ')}</span>
    </div>
  );
}
