'use client';
import { CircleOff, ClipboardPaste, Clapperboard, Laptop } from 'lucide-react';
import { useCluster } from '@/components/api/query';
import { useAt } from '@/components/time/at';
import { Age, Time } from '@/components/time/time';
import { Banner } from '@/components/ui/banner';
import type { ClusterSummary, Connection } from '@/lib/model/cluster';
import { BannerStack } from './banner-stack';

function ConnectionBanner({ connection: { state, dataAt, problems }, now }: { connection: Connection; now: number }) {
  if (state === 'connected' || (state === 'connecting' && problems.length === 0)) return null;
  const causes = (
    <ul className="mt-0.5 empty:hidden">
      {[...new Set(problems.map(({ message }) => message))].map((message) => (
        <li key={message}>{message}</li>
      ))}
    </ul>
  );
  if (state !== 'lost') {
    const noAgent = problems.every(({ cause }) => cause === 'missing-crd') && problems.length > 0;
    return (
      <Banner tone="warning" title={noAgent ? 'The agent is not installed.' : 'Part of this cluster cannot be read.'}>
        {noAgent ? 'Nodes, events and declared ports are shown, but no sockets.' : 'Faults there go unseen.'}
        {causes}
      </Banner>
    );
  }
  return (
    <Banner
      tone="critical"
      icon={CircleOff}
      title={dataAt ? 'The connection to the cluster is lost.' : 'The cluster cannot be reached.'}
    >
      {dataAt && (
        <>
          What you see is <Age since={dataAt} asOf={now} /> old, from <Time value={dataAt} />.{' '}
        </>
      )}
      Portlight keeps trying.
      {causes}
    </Banner>
  );
}

function SourceBanner({ source, frozenAt }: ClusterSummary) {
  if (source === 'demo') {
    return (
      <Banner tone="accent" icon={Clapperboard} title="This is a recording,">
        not a live cluster: real faults, made in a lab and replayed through the same diagnosis. Its clock stands at the
        end.
      </Banner>
    );
  }
  if (source === 'import') {
    return (
      <Banner tone="accent" icon={ClipboardPaste} title="This is an import">
        of a scan or of pasted output
        {frozenAt && (
          <>
            , read at <Time value={frozenAt} />
          </>
        )}
        . It shows only what was collected, and does not update.
      </Banner>
    );
  }
  if (source !== 'local') return null;
  return (
    <Banner icon={Laptop} title="These are this machine’s own sockets.">
      Start Portlight with a kubeconfig to see a cluster.
    </Banner>
  );
}

/** Where a cluster's data comes from, and whether it is current. */
export function ClusterBanners({ cluster }: { cluster: string }) {
  const { data, dataUpdatedAt } = useCluster(cluster);
  const [at] = useAt();
  return (
    <BannerStack>
      {data && <SourceBanner {...data} />}
      {/* Today's connection says nothing about a moment in the past. */}
      {data && !at && <ConnectionBanner connection={data.connection} now={dataUpdatedAt} />}
    </BannerStack>
  );
}
