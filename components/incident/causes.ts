import type { Finding } from '@/lib/model/finding';
import type { IncidentNow } from '@/lib/model/incident';

/** Findings with one title. */
export type Cause = { example: Finding; findings: Finding[] };
export type Outcome = IncidentNow['outcomes'][string];

export function causesOf(findings: Finding[]): Cause[] {
  const causes = new Map<string, Cause>();
  for (const finding of findings) {
    const cause = causes.get(finding.title);
    if (cause) cause.findings.push(finding);
    else causes.set(finding.title, { example: finding, findings: [finding] });
  }
  return [...causes.values()];
}

/** A finding of which the server says nothing is unknown, never cleared. */
export function countOutcomes({ findings }: Cause, outcomes: IncidentNow['outcomes']): [Outcome, number][] {
  const counts: Record<Outcome, number> = { open: 0, unknown: 0, cleared: 0, 'node-gone': 0 };
  for (const { id } of findings) counts[outcomes[id] ?? 'unknown']++;
  return (Object.entries(counts) as [Outcome, number][]).filter(([, count]) => count > 0);
}
