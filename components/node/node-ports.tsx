import { ArrowDown } from 'lucide-react';
import { useMemo, type ComponentProps } from 'react';
import { LastSeen } from '@/components/time/last-seen';
import { Banner } from '@/components/ui/banner';
import { Button } from '@/components/ui/button';
import { FilterInput } from '@/components/ui/filter-input';
import { Card, Section } from '@/components/ui/section';
import { formatCount, plural } from '@/lib/model/count';
import type { NodeReport } from '@/lib/model/node-report';
import { inRange, type Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { DECLARATION_HEAD, DeclarationRows } from './declaration-rows';
import { isOnlyDeclared, matchesSearch, portEntriesOf } from './port-entries';
import { usePortPages } from './port-pages';
import { PortTable } from './port-table';
import { SOCKET_HEAD, SocketRows } from './socket-rows';
import { Socketless } from './socketless';

/** More ports than this push the timeline far out of view. */
const FEW_PORTS = 12;

type Props = {
  report: NodeReport;
  asOf: string;
  cluster?: string;
  selected?: Port & { key: string };
  /** Set while the report cannot be renewed. */
  lastSeenAt?: string;
  search: string;
  onSearch: ComponentProps<typeof FilterInput>['onChange'];
  /** Goes to the timeline, if there is one. */
  onSkip?: () => void;
};

export function NodePorts({ report, asOf, cluster, selected, lastSeenAt, search, onSearch, onSkip }: Props) {
  const { cells, listeners, outbound, probes, pods, servicePorts, bound, forwards, forwarding } = report;
  // Each poll gives a new report object but reuses its unchanged fields, so the memo depends on those.
  const entries = useMemo(
    () => portEntriesOf({ cells, listeners, outbound, probes, pods, servicePorts, bound, forwards, forwarding }),
    [cells, listeners, outbound, probes, pods, servicePorts, bound, forwards, forwarding],
  );
  const matching = useMemo(
    () => (search ? entries.filter((entry) => matchesSearch(entry, search)) : entries),
    [entries, search],
  );
  const held = matching.filter((entry) => !isOnlyDeclared(entry));
  const declared = matching.filter(isOnlyDeclared);
  const total = entries.filter((entry) => !isOnlyDeclared(entry)).length;
  const stale = !!(report.heardAt ?? lastSeenAt);
  const isInSight = ({ protocol }: Port) => isSeen(report) && !stale && report.complete[protocol];
  const range =
    selected &&
    forwards?.find(
      ({ protocol, port, lastPort = port }) =>
        protocol === selected.protocol && inRange(selected.port, { from: port, to: lastPort }),
    );
  const [, setPages] = usePortPages();
  const find: Props['onSearch'] = (text, history) => {
    void setPages(null);
    onSearch(text, history);
  };

  return (
    <>
      <Section
        title="Ports"
        hint={
          search
            ? `${formatCount(held.length)} of ${formatCount(total)} match`
            : total > 0 &&
              `${plural(total, 'port')}, ${plural(listeners.length + outbound.length + (bound?.length ?? 0), 'socket')}`
        }
        actions={
          entries.length > 0 && (
            <>
              {onSkip && entries.length > FEW_PORTS && (
                <Button variant="ghost" icon={ArrowDown} aria-label="Skip to the timeline" onClick={onSkip}>
                  Timeline
                </Button>
              )}
              <FilterInput
                label="Find"
                placeholder="port, process, pid or pod"
                value={search}
                onChange={find}
                className="w-56 sm:w-64"
              />
            </>
          )
        }
      >
        {lastSeenAt && <LastSeen at={lastSeenAt} />}
        {selected &&
          !entries.some(({ key }) => key === selected.key) &&
          (range ? (
            <Banner tone="accent" title={`${selected.key} is forwarded on this node.`}>
              It lies in the range {range.port}–{range.lastPort} of {range.rule}.
            </Banner>
          ) : isInSight(selected) ? (
            <Banner tone="accent" title={`${selected.key} is free on this node.`}>
              Nothing holds, declares or forwards it.
            </Banner>
          ) : (
            <Banner tone="accent" title={`Nothing is known of ${selected.key} on this node.`}>
              Its sockets are not all in sight, so the port may be in use.
            </Banner>
          ))}
        {held.length > 0 ? (
          <PortTable
            pageKey="page"
            selected={selected?.key}
            label="Ports and their owners"
            head={SOCKET_HEAD}
            entries={held}
          >
            {(entry) => <SocketRows entry={entry} asOf={asOf} stale={stale} cluster={cluster} />}
          </PortTable>
        ) : (
          <Card className="px-3 py-2 text-muted">
            {total > 0
              ? 'No socket matches.'
              : isSeen(report) && report.complete.tcp
                ? 'Nothing listens on this node.'
                : 'No sockets can be seen.'}
          </Card>
        )}
      </Section>
      <Socketless report={report} asOf={asOf} />
      {declared.length > 0 && (
        <Section
          title="Declared and forwarded"
          hint={`Taken by a pod, a Service or a rule${declared.every(isInSight) ? ', without a socket' : '; a socket may be out of sight'}`}
        >
          <PortTable
            pageKey="claims"
            selected={selected?.key}
            label="Ports without a socket"
            head={DECLARATION_HEAD}
            entries={declared}
          >
            {(entry) => <DeclarationRows entry={entry} cluster={cluster} />}
          </PortTable>
        </Section>
      )}
    </>
  );
}
