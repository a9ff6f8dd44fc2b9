import { FindingActions } from '@/components/findings/finding-actions';
import { FindingCard } from '@/components/findings/finding-card';
import { Card, Section } from '@/components/ui/section';
import { useShowMore } from '@/components/ui/show-more';
import type { NodeResponse } from '@/lib/model/api';
import type { Finding } from '@/lib/model/finding';
import { portKey } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { blindSpotsOf } from './blind-spots';

const FIRST = 5;
const STEP = 50;

type Props = { cluster: string; report: NodeResponse; selected?: string };

function quietWords(report: NodeResponse) {
  if (report.sight === 'unconfirmed') return 'None when it was last seen.';
  if (!isSeen(report)) return 'None, but without its sockets that is no sign of health.';
  return blindSpotsOf(report).length > 0 ? 'None in what can be seen.' : 'None were found.';
}

export function NodeFindings({ cluster, report, selected }: Props) {
  const isSelected = ({ ports }: Finding) => Number(ports.some((port) => portKey(port) === selected));
  const findings = report.findings.toSorted((a, b) => isSelected(b) - isSelected(a));
  const [shown, more] = useShowMore('findings', findings, { first: FIRST, step: STEP });
  return (
    <Section title="Findings">
      {findings.length === 0 && <Card className="px-3 py-2 text-muted">{quietWords(report)}</Card>}
      {shown.map((finding) => (
        <FindingCard
          key={finding.id}
          finding={finding}
          asOf={report.asOf}
          actions={<FindingActions cluster={cluster} finding={finding} />}
        />
      ))}
      {more}
    </Section>
  );
}
