'use client';
import { Loaded } from '@/components/api/loaded';
import { useApi } from '@/components/api/query';
import { Badge } from '@/components/ui/badge';
import { Card, Section } from '@/components/ui/section';
import { useShowMore } from '@/components/ui/show-more';
import { Dash, Table, Td } from '@/components/ui/table';
import { plural } from '@/lib/model/count';
import { clusterPath } from '@/lib/model/paths';
import type { PolicyReview, RuleUsage } from '@/lib/model/policy';
import { formatPolicyPort } from '@/lib/model/policy-port';

const POLL_MS = 30_000;
const TITLE = 'Policy rules to review';

function stateOf({ expired, expires, nodesCovered }: RuleUsage) {
  if (expired) return `Expired ${expires?.slice(0, 10)}`;
  return nodesCovered ? 'Matches nothing' : 'Matches no node';
}

function Rules({ review: { rules, unseenCount } }: { review: PolicyReview }) {
  const idle = rules.filter(({ expired, nodesUsing }) => expired || nodesUsing === 0);
  const [shown, more] = useShowMore('rules', idle, { step: 20 });
  if (idle.length === 0) return <p className="text-muted">Every rule of the policy is in use.</p>;
  const unseen = unseenCount ? `. They may be in use on the ${plural(unseenCount, 'node')} not fully in sight` : '';
  return (
    <Section
      title={TITLE}
      hint={`Unused or expired: ${idle.length} of the policy's ${plural(rules.length, 'rule')}${unseen}`}
    >
      <Card>
        <Table label={TITLE} head={['Line', 'Owner', 'Ports', 'Nodes', 'State', 'Reason']}>
          {shown.map((rule, index) => (
            <tr key={index} className="wrap-anywhere">
              <Td label="Line" className="tabular-nums">
                {rule.line}
              </Td>
              <Td>{rule.owner ?? 'Any owner'}</Td>
              <Td className="font-mono text-xs/5">{rule.ports.map(formatPolicyPort).join(', ')}</Td>
              <Td wide className="font-mono text-xs/5">
                {rule.nodes ?? <Dash />}
              </Td>
              <Td>
                <Badge>{stateOf(rule)}</Badge>
              </Td>
              <Td wide className="text-muted">
                {rule.reason ?? <Dash />}
              </Td>
            </tr>
          ))}
        </Table>
      </Card>
      {more}
    </Section>
  );
}

/** The rules of a cluster's policy that allow nothing today, and so could go. */
export function IdleRules({ cluster }: { cluster: string }) {
  const query = useApi(`${clusterPath(cluster)}/policy`, { poll: POLL_MS });
  return <Loaded query={query}>{(review) => <Rules review={review} />}</Loaded>;
}
