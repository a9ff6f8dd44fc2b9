import { parseAsString, useQueryStates } from 'nuqs';
import { Loaded } from '@/components/api/loaded';
import { useApi } from '@/components/api/query';
import { MemberSearch, MemberTable, useMemberParams } from '@/components/group/member-table';
import { Time } from '@/components/time/time';
import { Select } from '@/components/ui/input';
import { Section } from '@/components/ui/section';
import { Dash, Td } from '@/components/ui/table';
import { plural } from '@/lib/model/count';
import { formatLasted } from '@/lib/model/incident-times';
import type { ThenSummary } from '@/lib/model/incident-summary';
import { incidentPath } from '@/lib/model/paths';
import { Began, Ended } from './fault-times';
import { FROZEN_NODE_ID, useFrozenNode } from './frozen-node';
import { OutcomeBadge, OUTCOMES } from './outcome-badge';

const POLL_MS = 10_000;

const text = parseAsString.withDefault('');
const parsers = { group: text, outcome: text, cursor: text };

/** Every finding of the incident, a page at a time. Each leads to its node as it was. */
export function IncidentMembers({ incident: { id, groups } }: { incident: ThenSummary }) {
  const [{ group, outcome }, setFilter] = useQueryStates(parsers, { history: 'push' });
  const [, setNode] = useFrozenNode();
  const query = useApi(`${incidentPath(id)}/members`, {
    params: { group, outcome, ...useMemberParams() },
    poll: POLL_MS,
    keepPrevious: true,
  });
  const titles = new Map(groups.map((each) => [each.id, each.title]));

  const choice = (name: 'group' | 'outcome', value: string, any: string, options: [string, string][]) => (
    <Select
      aria-label={name === 'group' ? 'Group' : 'Outcome'}
      value={value}
      onChange={({ target }) => setFilter({ [name]: target.value, cursor: null })}
      className="max-w-64"
    >
      {[['', any], ...options].map(([key, label]) => (
        <option key={key} value={key}>
          {label}
        </option>
      ))}
    </Select>
  );
  const outcomes = Object.entries(OUTCOMES).map(([key, { label }]): [string, string] => [key, label]);
  const filters = (
    <>
      {groups.length > 1 && choice('group', group, 'Any group', [...titles])}
      {choice('outcome', outcome, 'Any outcome', outcomes)}
      <MemberSearch />
    </>
  );

  function show(node: string) {
    setNode(node);
    document.getElementById(FROZEN_NODE_ID)?.scrollIntoView();
  }

  return (
    <Section title="Nodes" hint="Select one to see it as it was" actions={filters}>
      <Loaded query={query}>
        {({ members, total, next }) => (
          <MemberTable head={['Node', 'Finding', 'Began', 'Ended', 'Lasted', 'Now']} total={total} next={next}>
            {members.map(({ id: key, node, times, ...member }) => (
              <tr key={key}>
                <Td wide>
                  {node ? (
                    <button type="button" className="link text-left wrap-anywhere" onClick={() => show(node)}>
                      {node}
                    </button>
                  ) : (
                    <Dash />
                  )}
                </Td>
                <Td className="wrap-anywhere">{titles.get(member.group)}</Td>
                <Td label={times.atLeast ? undefined : 'began'}>
                  <Began times={times} />
                </Td>
                <Td label={times.ended && 'ended'}>
                  <Ended times={times} />
                </Td>
                <Td label="lasted">
                  {formatLasted(times)}
                  {times.breaks && (
                    <span className="text-muted">, came back {plural(times.breaks.length, 'time')}</span>
                  )}
                </Td>
                <Td>
                  <OutcomeBadge outcome={member.outcome} severity={member.severity} />
                  {times.stillHeld && <p className="text-xs text-muted">port still taken</p>}
                  {times.deletedAt && (
                    <p className="text-xs text-muted">
                      deleted <Time value={times.deletedAt} />
                    </p>
                  )}
                </Td>
              </tr>
            ))}
          </MemberTable>
        )}
      </Loaded>
    </Section>
  );
}
