import { Lightbulb } from 'lucide-react';
import { isImport, useApi } from '@/components/api/query';
import { MomentLink, useAt } from '@/components/time/at';
import { filterOfLead, type Lead } from '@/lib/model/lead';
import { filteredFleetPath, groupPath } from '@/lib/model/paths';

const POLL_MS = 5000;

/** What a group's nodes have in common. Undefined until it is known, and for a group that has cleared. */
export function useLeads(cluster: string, group: string): Lead[] | undefined {
  const [at] = useAt();
  const { data, error } = useApi(groupPath(cluster, group), {
    params: { at },
    poll: !at && !isImport(cluster) && POLL_MS,
  });
  return error?.status === 404 ? undefined : data?.common;
}

/** Each lead links to all the nodes that have its value. */
export function Leads({ leads, cluster }: { leads: Lead[]; cluster: string }) {
  return (
    <ul aria-label="Leads" className="flex flex-col gap-1">
      {leads.map((lead) => (
        <li key={lead.attribute + lead.value} className="flex gap-2">
          <Lightbulb aria-hidden className="mt-0.5 size-4 shrink-0 text-accent" />
          <p className="min-w-0 wrap-anywhere">
            <span className="font-semibold">Lead:</span> {lead.text}
            {lead.among === 'pool' && <span className="text-muted"> (in the same pool)</span>}.{' '}
            {filterOfLead(lead) && (
              <MomentLink
                href={filteredFleetPath(cluster, filterOfLead(lead)!)}
                title={lead.value}
                className="link text-xs whitespace-nowrap"
              >
                All nodes that do
              </MomentLink>
            )}
          </p>
        </li>
      ))}
    </ul>
  );
}

export function GroupLeads({ cluster, group }: { cluster: string; group: string }) {
  const leads = useLeads(cluster, group);
  return leads?.length ? <Leads leads={leads} cluster={cluster} /> : null;
}
