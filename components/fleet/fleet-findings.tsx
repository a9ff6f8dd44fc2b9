import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { FindingGroups } from '@/components/findings/finding-groups';
import { Card, Section } from '@/components/ui/section';
import { Segments } from '@/components/ui/segments';
import type { MatrixResponse } from '@/lib/model/api';
import { formatCount, plural } from '@/lib/model/count';
import type { FindingGroup } from '@/lib/model/finding';

const SHELVES = {
  open: { label: 'Open', none: 'No open faults.' },
  pending: {
    label: 'Pending',
    none: 'Nothing is pending. A finding waits here until it has lasted long enough to count.',
  },
  silenced: { label: 'Silenced', none: 'Nothing is silenced.' },
  notes: { label: 'Notes', none: 'No notes. A note is a risk, where nothing is broken yet.' },
};
type Shelf = keyof typeof SHELVES;

const NAMES = Object.keys(SHELVES) as Shelf[];
const shelfParser = parseAsStringLiteral(NAMES).withDefault('open');
const shelfOf = ({ example: { state, severity } }: FindingGroup) =>
  state === 'open' && severity === 'info' ? 'notes' : state;

type Props = { cluster: string; matrix: MatrixResponse; current: boolean };

export function FleetFindings({ cluster, matrix: { groups, shownNodes, hiddenFindings, asOf }, current }: Props) {
  const [shelf, setShelf] = useQueryState('show', shelfParser);
  const on = (name: Shelf) => groups.filter((group) => shelfOf(group) === name);
  const shown = on(shelf);

  const options = NAMES.map((value) => {
    const count = on(value).reduce((sum, { members }) => sum + members.length, 0);
    return { value, label: `${SHELVES[value].label} ${formatCount(count)}` };
  });
  const shelves = <Segments label="Findings to show" options={options} value={shelf} onChange={setShelf} />;
  const hidden = hiddenFindings > 0 && (
    <span className="text-warning">The filters hide {plural(hiddenFindings, 'open fault')}.</span>
  );
  const noFaults = hidden ? 'None match the filters.' : current ? SHELVES.open.none : 'None in what could be seen.';

  return (
    <Section title="Findings" hint={hidden} actions={shelves}>
      {shown.length > 0 ? (
        <FindingGroups key={shelf} groups={shown} asOf={asOf} totalNodes={shownNodes} cluster={cluster} />
      ) : (
        <Card className="px-3 py-2 text-muted">{shelf === 'open' ? noFaults : SHELVES[shelf].none}</Card>
      )}
    </Section>
  );
}
