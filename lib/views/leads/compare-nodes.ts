import { formatCount, plural } from '@/lib/model/count';
import { groupsOf, uniqueBy } from '@/lib/model/group-by';
import { IMAGE, NO_LABEL, REVISION, type Lead } from '@/lib/model/lead';
import { compareText } from '@/lib/model/compare-text';
import { shortImage } from '@/lib/model/node-facts';
import { describeValue, SOURCES } from './attributes';
import { isBeyondChance, logChanceOf, ROUNDING } from './chance';
import type { Candidate, Tally } from './tally';

const MOST_LEADS = 6;

export type Comparison = {
  among: Lead['among'];
  /** How often a fault that picks its nodes at random may get a lead. */
  falseLeads: number;
  /** The programs that the finding names, the likelier culprit first. Among equally good leads, theirs come first. */
  named: string[];
};

function toLead(candidate: Candidate, among: Lead['among'], images: string[]): Lead {
  const { attribute, value, faulty, healthy, faultyTotal, healthyTotal, workload } = candidate;
  const isAmbiguous =
    attribute === IMAGE && images.some((other) => other !== value && shortImage(other) === shortImage(value));
  const [verb, rest] = describeValue(attribute, value, isAmbiguous);
  const inflected = faulty === 1 ? `${verb.replace(/y$/, 'ie')}s` : verb;
  const these = `${formatCount(faulty)} of ${formatCount(faultyTotal)} ${inflected} ${rest}`;
  const others = `${formatCount(healthy)} of ${plural(healthyTotal, 'healthy node')} ${healthy === 1 ? 'does' : 'do'}`;
  return { attribute, value, faulty, healthy, faultyTotal, healthyTotal, among, workload, text: `${these}; ${others}` };
}

/** A revision adds nothing beside its workload's image, nor a missing label beside one that is there, on the same nodes. */
const repeats = (lead: Candidate, other: Candidate) =>
  lead.signature === other.signature &&
  (lead.value === NO_LABEL
    ? other.source === 'labels' && other.value !== NO_LABEL
    : lead.attribute.startsWith(REVISION) && other.attribute === IMAGE && other.workload === lead.workload);

/** What separates the faulty nodes from the healthy ones, best first. */
export function compareNodes(tally: Tally, { among, falseLeads, named }: Comparison): Lead[] {
  // Software and labels each get half of the allowance, so that a fleet's many labels do not hide a kernel.
  const found = groupsOf(tally.candidates(), ({ source }) => source === 'labels').flatMap((family) => {
    // Values that are on the same nodes, such as an OS image and its kernel, are one try.
    const tried = uniqueBy(
      family,
      ({ signature, faultyTotal, healthyTotal }) => `${signature} ${faultyTotal} ${healthyTotal}`,
    );
    const ranked = family
      .map((each) => ({ ...each, logChance: logChanceOf(each) }))
      .sort((a, b) => a.logChance - b.logChance);
    const firstByChance = ranked.findIndex(({ logChance }) => !isBeyondChance(logChance, tried, falseLeads / 2));
    return firstByChance < 0 ? ranked : ranked.slice(0, firstByChance);
  });

  const namedRank = ({ workload, value }: Candidate) => {
    const index = workload ? named.findIndex((name) => `${workload} ${value}`.includes(name)) : -1;
    return index < 0 ? named.length : index;
  };
  return found
    .filter((lead) => !found.some((other) => repeats(lead, other)))
    .sort(
      (a, b) =>
        (Math.abs(a.logChance - b.logChance) > ROUNDING ? a.logChance - b.logChance : 0) ||
        namedRank(a) - namedRank(b) ||
        SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source) ||
        compareText(a.attribute + a.value, b.attribute + b.value),
    )
    .slice(0, MOST_LEADS)
    .map((lead) => toLead(lead, among, tally.images()));
}
