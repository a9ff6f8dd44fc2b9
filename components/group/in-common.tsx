import { Leads, useLeads } from '@/components/findings/leads';
import { Card, Section } from '@/components/ui/section';

export function InCommon({ cluster, group }: { cluster: string; group: string }) {
  const leads = useLeads(cluster, group);
  if (!leads?.length) return null;
  return (
    <Section title="What these nodes have in common" hint="more than chance would explain, but not proof of a cause">
      <Card className="px-4 py-3">
        <Leads leads={leads} cluster={cluster} />
      </Card>
    </Section>
  );
}
