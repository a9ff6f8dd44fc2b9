import { useState } from 'react';
import { FindingActions } from '@/components/findings/finding-actions';
import { FindingCard } from '@/components/findings/finding-card';
import { isSeen } from '@/components/matrix/lines';
import { Button } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/section';
import type { NodeResponse } from '@/lib/model/api';
import { plural } from '@/lib/model/count';
import type { Finding } from '@/lib/model/finding';
import { portKey } from '@/lib/model/port';
import { blindSpotsOf } from './blind-spots';

const FIRST = 5;

type Props = { cluster: string; report: NodeResponse; selected?: string };

function quietWords(report: NodeResponse) {
  if (!isSeen(report)) return 'None, but without its sockets that is no sign of health.';
  return blindSpotsOf(report).length > 0 ? 'None in what can be seen.' : 'None were found.';
}

export function NodeFindings({ cluster, report, selected }: Props) {
  const [all, setAll] = useState(false);
  const isSelected = ({ ports }: Finding) => Number(ports.some((port) => portKey(port) === selected));
  const findings = report.findings.toSorted((a, b) => isSelected(b) - isSelected(a));
  return (
    <Section title="Findings">
      {findings.length === 0 && <Card className="px-3 py-2 text-muted">{quietWords(report)}</Card>}
      {(all ? findings : findings.slice(0, FIRST)).map((finding) => (
        <FindingCard
          key={finding.id}
          finding={finding}
          asOf={report.asOf}
          actions={<FindingActions cluster={cluster} finding={finding} />}
        />
      ))}
      {!all && findings.length > FIRST && (
        <Button className="self-start" onClick={() => setAll(true)}>
          Show {plural(findings.length - FIRST, 'more finding')}
        </Button>
      )}
    </Section>
  );
}
