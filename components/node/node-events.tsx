import { TriangleAlert } from 'lucide-react';
import { Age } from '@/components/time/time';
import { Badge } from '@/components/ui/badge';
import { Card, Section } from '@/components/ui/section';
import { Dash, Table, Td } from '@/components/ui/table';
import { formatCount } from '@/lib/model/count';
import { qualifiedName } from '@/lib/model/names';
import type { NodeReport } from '@/lib/model/node-report';

/** Events, and the bind errors that came from logs rather than from one of them. Latest first. */
function entriesOf({ events, bindErrors }: NodeReport) {
  const logged = bindErrors
    .filter(({ source }) => source === 'log')
    .map(({ program, pod, ...error }) => ({
      ...error,
      warning: true,
      reason: 'Logged bind error',
      from: pod ? qualifiedName(pod) : program,
    }));
  const reported = events.map(({ object, reporter, ...event }) => ({
    ...event,
    from: object.kind === 'Node' ? reporter : `${object.kind} ${qualifiedName(object)}`,
  }));
  return [...reported, ...logged].sort((a, b) => (b.lastAt ?? '').localeCompare(a.lastAt ?? ''));
}

export function NodeEvents({ report, asOf }: { report: NodeReport; asOf: string }) {
  const entries = entriesOf(report);
  if (entries.length === 0) return null;
  return (
    <Section title="Events" hint="About ports, and the node’s own life">
      <Card>
        <Table label="Events" head={['Reason', 'Message', 'From', 'Count', 'Last seen']} className="max-h-96">
          {entries.map(({ warning, reason, message, from, count, lastAt }, index) => (
            <tr key={index}>
              <Td>
                <Badge tone={warning ? 'warning' : 'neutral'} icon={warning ? TriangleAlert : undefined}>
                  {reason}
                </Badge>
              </Td>
              <Td wide className="w-full min-w-72 font-mono text-xs/5 wrap-anywhere">
                {message}
              </Td>
              <Td label="from" className="min-w-40 text-muted wrap-anywhere">
                {from}
              </Td>
              <Td label="count">{formatCount(count)}</Td>
              <Td className="whitespace-nowrap text-muted">
                {lastAt ? (
                  <>
                    <Age since={lastAt} asOf={asOf} /> ago
                  </>
                ) : (
                  <Dash />
                )}
              </Td>
            </tr>
          ))}
        </Table>
      </Card>
    </Section>
  );
}
