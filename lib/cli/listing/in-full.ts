import { Absent, warn } from '@/lib/cli/remote';
import { leadsOfWorst, printFindings } from '@/lib/cli/terminal/findings';
import { Page } from '@/lib/cli/terminal/page';
import type { Moment } from '@/lib/model/cluster';
import type { Answer } from './answers';
import type { ListingFlags } from './command';
import type { Source } from './sources';
import { FINDINGS, rowsOf } from './tables';

const leadsOf = (source: Source, groups: string[]) =>
  leadsOfWorst(groups, (group) =>
    source.leads(group).catch((error) => {
      // It cleared since it was listed.
      if (error instanceof Absent) return [];
      throw error;
    }),
  );

/** On stderr, so that a table stays a table. Several groups get their best lead each. */
export async function warnOfLeads(source: Source, groups: string[], { allClusters }: ListingFlags) {
  const leads = await leadsOf(source, groups);
  for (const [group, all] of leads) {
    const about = `${group}${allClusters ? ` in ${source.name}` : ''}`;
    for (const { text } of leads.size > 1 ? all.slice(0, 1) : all) warn(`Lead for ${about}: ${text}.`);
  }
}

export async function printInFull(answers: Answer<Moment>[], { allClusters }: ListingFlags) {
  const page = new Page();
  for (const { source, body } of answers) {
    const findings = rowsOf(FINDINGS, body);
    if (allClusters && findings.length) page.heading(`Cluster ${source.name}`);
    const groups = findings.map(({ group }) => group);
    printFindings(page, findings, undefined, { leads: await leadsOf(source, groups), link: source.link });
  }
  process.stdout.write(String(page));
}
