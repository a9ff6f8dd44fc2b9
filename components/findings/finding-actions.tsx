import { CreateIncidentButton } from '@/components/incident/create-incident-button';
import { SilenceButton } from '@/components/silence/silence-button';
import type { Finding } from '@/lib/model/finding';

/** What can be done about a finding or, with `ids`, about the whole group that it stands for. */
export function FindingActions({
  cluster,
  finding,
  ids = [finding.id],
}: {
  cluster: string;
  finding: Finding;
  ids?: string[];
}) {
  return (
    <>
      <SilenceButton cluster={cluster} findings={ids} silenceId={finding.silence?.id} />
      <CreateIncidentButton size="sm" cluster={cluster} findings={ids} title={finding.title} />
    </>
  );
}
