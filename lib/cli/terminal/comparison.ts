import { describePorts } from '@/lib/model/binding';
import { describeAddresses, describeOwners, type Comparison, type HeldAs, type PortChange } from '@/lib/model/compare';
import { plural, someOf } from '@/lib/model/count';
import { uniqueBy } from '@/lib/model/group-by';
import { Page } from './page';

const NAMED_NODES = 4;

const held = (side: HeldAs | undefined) => (side ? `${describeOwners(side)} ${describeAddresses(side)}` : '-');

function printChanges(page: Page, changes: PortChange[]) {
  page.table(
    ['CHANGE', 'PORT', 'BEFORE', 'AFTER', 'NODES'],
    changes.map((each) => [
      each.change,
      describePorts(each),
      held(each.before),
      held(each.after),
      someOf(each.nodes, NAMED_NODES),
    ]),
  );
}

export function printComparison(comparison: Comparison, sawEverything: boolean): string {
  const { before, after, changes, randomPorts, paired, joined, left, unseen, notes } = comparison;
  const page = new Page();
  if (changes.length) printChanges(page, changes);
  page.blank();
  for (const change of uniqueBy(
    changes.filter(({ danger }) => danger),
    describePorts,
  ))
    page.paragraph(change.danger!, { label: `${describePorts(change)}:`, labelStyle: 'critical' });

  if (randomPorts.length) {
    page.heading('Random ports beyond loopback, which do not count as changes');
    printChanges(page, randomPorts);
  }
  if (unseen.length) page.heading('Not fully compared');
  for (const { reason, nodes } of unseen) page.paragraph(`${someOf(nodes)}: ${reason}`, { indent: 2 });

  page.blank();
  for (const [name, { unwatchedSince, nodeCount }] of Object.entries({ before, after })) {
    if (nodeCount === 0) page.paragraph(`The ${name} side has no node to compare.`, { style: 'warning' });
    if (unwatchedSince)
      page.paragraph(`Portlight was not watching on the ${name} side, which is as last seen at ${unwatchedSince}.`, {
        style: 'warning',
      });
  }
  for (const note of notes) page.paragraph(note);
  if (paired && joined.nodeCount) page.paragraph(`New, and compared with their pool: ${someOf(joined.nodes)}.`);
  if (paired && left.nodeCount) page.paragraph(`Only on the before side: ${someOf(left.nodes)}.`);

  const among = `${plural(before.nodeCount, 'node')} before and ${plural(after.nodeCount, 'node')} after`;
  if (changes.length) page.paragraph(`${plural(changes.length, 'change')} between ${among}.`, { style: 'critical' });
  else if (sawEverything) page.paragraph(`No changes between ${among}.`, { style: 'ok' });
  else page.paragraph('No change was found, but not everything could be compared.', { style: 'warning' });
  return String(page);
}
