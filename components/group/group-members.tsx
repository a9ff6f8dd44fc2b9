import { Loaded } from '@/components/api/loaded';
import { isImport, useApi } from '@/components/api/query';
import { findingPath } from '@/components/findings/finding-path';
import { FindingTags } from '@/components/findings/finding-tags';
import { MomentLink, useAt } from '@/components/time/at';
import { Age } from '@/components/time/time';
import { Section } from '@/components/ui/section';
import { Dash, Td } from '@/components/ui/table';
import type { Group } from '@/lib/model/group';
import { clusterPath } from '@/lib/model/paths';
import { MemberSearch, MemberTable, useMemberParams } from './member-table';

const POLL_MS = 3000;

export function GroupMembers({ cluster, group }: { cluster: string; group: Group }) {
  const [at] = useAt();
  const query = useApi(`${clusterPath(cluster)}/findings`, {
    params: { group: group.id, state: 'all', at, ...useMemberParams() },
    poll: !at && !isImport(cluster) && POLL_MS,
    keepPrevious: true,
  });
  return (
    <Section title={group.nodeCount ? 'Nodes' : 'Workloads'} actions={group.nodeCount > 0 && <MemberSearch />}>
      <Loaded query={query}>
        {({ findings, asOf, total, next }) => (
          <MemberTable head={['Node', 'Ports and state', 'For', 'What is wrong']} total={total} next={next}>
            {findings.map((finding) => (
              <tr key={finding.id}>
                <Td wide className="wrap-anywhere md:w-1/4">
                  {finding.node ? (
                    <MomentLink href={findingPath(cluster, finding.node, finding)} className="link">
                      {finding.node}
                    </MomentLink>
                  ) : (
                    <Dash />
                  )}
                </Td>
                <Td>
                  <span className="flex flex-wrap gap-1">
                    <FindingTags finding={finding} />
                  </span>
                </Td>
                <Td className="whitespace-nowrap">{finding.since && <Age since={finding.since} asOf={asOf} />}</Td>
                <Td wide className="text-muted wrap-anywhere md:w-1/2">
                  {finding.summary}
                </Td>
              </tr>
            ))}
          </MemberTable>
        )}
      </Loaded>
    </Section>
  );
}
