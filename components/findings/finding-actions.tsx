import { CreateIncidentButton } from '@/components/create-incident/create-incident-button';
import { SilenceButton } from '@/components/silence/silence-button';
import { MomentLink } from '@/components/time/at';
import { buttonClass } from '@/components/ui/button';
import type { Finding } from '@/lib/model/finding';
import type { Group } from '@/lib/model/group';
import { groupPath } from '@/lib/model/paths';

export function FindingActions({ cluster, finding }: { cluster: string; finding: Finding }) {
  const { id, group, node, state, title } = finding;
  return (
    <>
      <SilenceButton cluster={cluster} group={group} finding={id} silenced={state === 'silenced'} />
      <CreateIncidentButton size="sm" cluster={cluster} group={group} node={node ?? undefined} title={title} />
      <MomentLink href={groupPath(cluster, group)} className={buttonClass({ size: 'sm' })}>
        Open the group
      </MomentLink>
    </>
  );
}

export function GroupActions({ cluster, group: { id, title, example } }: { cluster: string; group: Group }) {
  return (
    <>
      <SilenceButton cluster={cluster} group={id} silenced={example.state === 'silenced'} />
      <CreateIncidentButton size="sm" cluster={cluster} group={id} title={title} />
    </>
  );
}
