import type { StoredFault, StoredFaults } from '@/lib/history/database/stored-faults';
import type { Period } from '@/lib/history/reading/endings';
import { groupBy } from '@/lib/model/group-by';
import type { FaultTimes, GroupTimes, IncidentTimes, MemberTimes } from '@/lib/model/incident-times';
import { toTime } from '@/lib/model/primitives';
import { hasEnded, LONGEST_BREAK_MS, MAX_PERIODS } from './incident-endings';

/** What is known of the faults today. `seenAt` is when the cluster was last seen, and `heardAt` each silent node. */
export type Present = {
  seenAt: number;
  heardAt: Map<string | null, number>;
  openSince: Map<string, number>;
  stillHeld: Set<string>;
};

type Course = Pick<StoredFault, 'atLeast' | 'datedBy'> & { periods: Period[]; ended: boolean; atLatest: boolean };

function courseOf(fault: StoredFault, frozenAt: number, present: Present | undefined, deleted: boolean): Course {
  const { id, began, atLeast, datedBy } = fault;
  const last = fault.periods.at(-1);
  // A finding stays while its agent is silent, but nothing says that the fault does.
  const heardAt = (fault.kind !== 'agent-silent' && present?.heardAt.get(fault.node)) || Infinity;
  const periods: Period[] = last
    ? [...fault.periods]
    : [{ from: began, to: Math.max(began, Math.min(frozenAt, heardAt)) }];
  periods[0] = { from: began, to: periods[0]!.to };
  const { to } = periods.at(-1)!;

  const since = deleted ? undefined : present?.openSince.get(id);
  const goesOn = !last || !hasEnded(last);
  // History is read after the present, so it may already hold the end of a finding that the present still has.
  const isOpen = since !== undefined && (goesOn || (since >= to && since <= to + LONGEST_BREAK_MS));
  if (present && (isOpen || (goesOn && present.stillHeld.has(id))))
    periods.push({ from: goesOn ? to : since!, to: Math.max(to, since ?? 0, Math.min(present.seenAt, heardAt)) });
  const ended = !goesOn && !isOpen;
  return { atLeast, datedBy, periods, ended, atLatest: ended && last.end === 'unseen' };
}

function summarize(courses: Course[]): FaultTimes {
  const periods: Period[] = [];
  for (const { from, to } of courses.flatMap((course) => course.periods).sort((a, b) => a.from - b.from)) {
    const last = periods.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else periods.push({ from, to });
  }
  const [began, end] = [periods[0]!.from, periods.at(-1)!.to];
  const ended = courses.every((course) => course.ended);
  const breaks = periods
    .slice(1, MAX_PERIODS + 1)
    .map(({ from }, index) => ({ from: toTime(periods[index]!.to), to: toTime(from) }));
  return {
    began: toTime(began),
    atLeast: courses.some(({ atLeast }) => atLeast) || undefined,
    datedBy: courses.find((course) => course.periods[0]!.from === began)?.datedBy,
    ended: ended ? toTime(end) : undefined,
    atLatest: (ended && courses.some((course) => course.atLatest && course.periods.at(-1)!.to === end)) || undefined,
    lastedMs: periods.reduce((sum, { from, to }) => sum + to - from, 0),
    breaks: breaks.length ? breaks : undefined,
  };
}

/** When an incident's faults began and ended. Each answer is worked out on request, since a page needs few of them. */
export class TimesOfFaults {
  private readonly deleted: Map<string | null, number>;
  private readonly faults: Map<string, StoredFault>;

  constructor(
    private readonly stored: StoredFaults,
    private readonly present?: Present,
  ) {
    this.deleted = new Map(stored.deleted);
    this.faults = new Map(stored.faults.map((fault) => [fault.id, fault]));
  }

  deletedAt(node: string | null): string | undefined {
    const at = this.deleted.get(node);
    return at === undefined ? undefined : toTime(at);
  }

  ofFinding(id: string): MemberTimes {
    const fault = this.faults.get(id)!;
    const stillHeld = this.isStillHeld(fault) || undefined;
    return { ...summarize([this.courseOf(fault)]), stillHeld, deletedAt: this.deletedAt(fault.node) };
  }

  ofGroups(): Record<string, GroupTimes> {
    const groups = Array.from(
      groupBy(this.stored.faults, ({ group }) => group),
      ([group, faults]) => {
        const deletions = [...new Set(faults.map(({ node }) => node))].flatMap((node) => this.deletedAt(node) ?? []);
        const times: GroupTimes = {
          ...summarize(faults.map((fault) => this.courseOf(fault))),
          stillHeld: faults.filter((fault) => this.isStillHeld(fault)).length,
          deletedNodes: deletions.length,
          deletedAt: deletions.sort().at(-1),
        };
        return [group, times];
      },
    );
    return Object.fromEntries(groups);
  }

  whole(): IncidentTimes {
    const { faults, deleted, frozenAt } = this.stored;
    return {
      asOf: toTime(this.present?.seenAt ?? frozenAt),
      groups: this.ofGroups(),
      findings: Object.fromEntries(faults.map(({ id }) => [id, this.ofFinding(id)])),
      deletedNodes: Object.fromEntries(deleted.map(([node, at]) => [node, toTime(at)])),
    };
  }

  isStillHeld({ id, node }: Pick<StoredFault, 'id' | 'node'>) {
    return !!this.present?.stillHeld.has(id) && !this.deleted.has(node);
  }

  private courseOf(fault: StoredFault) {
    return courseOf(fault, this.stored.frozenAt, this.present, this.deleted.has(fault.node));
  }
}
