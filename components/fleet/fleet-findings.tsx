import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { FindingGroups } from '@/components/findings/finding-groups';
import { Card, Section } from '@/components/ui/section';
import { Segments } from '@/components/ui/segments';
import type { MatrixSummaryResponse } from '@/lib/model/api';
import { formatCount, plural } from '@/lib/model/count';
import type { Group } from '@/lib/model/group';

const TABS = {
  open: { label: 'Open', none: 'No open faults.' },
  pending: {
    label: 'Pending',
    none: 'Nothing is pending. A finding waits here until it has lasted long enough to count.',
  },
  silenced: { label: 'Silenced', none: 'Nothing is silenced.' },
  notes: { label: 'Notes', none: 'No notes. A note is a risk, where nothing is broken yet.' },
};
type Tab = keyof typeof TABS;

const NAMES = Object.keys(TABS) as Tab[];
const tabParser = parseAsStringLiteral(NAMES).withDefault('open');
const tabOf = ({ example: { state, severity } }: Group) => (state === 'open' && severity === 'info' ? 'notes' : state);

type Props = { cluster: string; matrix: MatrixSummaryResponse; current: boolean };

export function FleetFindings({ cluster, matrix: { groups, shownNodes, hiddenFindings, asOf }, current }: Props) {
  const [tab, setTab] = useQueryState('show', tabParser);
  const on = (name: Tab) => groups.filter((group) => tabOf(group) === name);
  const shown = on(tab);

  const options = NAMES.map((value) => {
    const count = on(value).reduce((sum, { findingCount }) => sum + findingCount, 0);
    return { value, label: `${TABS[value].label} ${formatCount(count)}` };
  });
  const tabs = <Segments label="Findings to show" options={options} value={tab} onChange={setTab} />;
  const hidden = hiddenFindings > 0 && (
    <span className="text-warning">The filters hide {plural(hiddenFindings, 'open fault')}.</span>
  );
  const noFaults = hidden ? 'None match the filters.' : current ? TABS.open.none : 'None in what could be seen.';

  return (
    <Section title="Findings" hint={hidden} actions={tabs}>
      {shown.length > 0 ? (
        <FindingGroups key={tab} groups={shown} asOf={asOf} totalNodes={shownNodes} cluster={cluster} />
      ) : (
        <Card className="px-3 py-2 text-muted">{tab === 'open' ? noFaults : TABS[tab].none}</Card>
      )}
    </Section>
  );
}
