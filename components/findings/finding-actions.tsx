import { CreateIncidentButton } from '@/components/incident/create-incident-button';
import { SilenceButton } from '@/components/silence/silence-button';
import type { Finding } from '@/lib/model/finding';

/** What can be done about a finding or, with `ids`, about the whole group that it stands for. */
export function FindingActions({ cluster, finding, ids }: { cluster: string; finding: Finding; ids?: string[] }) {
  return (
    <>
      <SilenceButton
        cluster={cluster}
        group={finding.group}
        finding={ids ? undefined : finding.id}
        silenced={finding.state === 'silenced'}
      />
      <CreateIncidentButton size="sm" cluster={cluster} findings={ids ?? [finding.id]} title={finding.title} />
    </>
  );
}
