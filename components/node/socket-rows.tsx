import type { ReactNode } from 'react';
import { PROBE_STYLES } from '@/components/status/styles';
import { StatusBadge } from '@/components/status/status';
import { Td } from '@/components/ui/table';
import { isWildcard } from '@/lib/model/address';
import { formatCount } from '@/lib/model/count';
import type { JudgedProbe } from '@/lib/model/node-report';
import type { Listener } from '@/lib/model/node-view';
import { holdersOf, type Holder } from './holders';
import { OWNER_HEAD, OwnerCells } from './owner-cells';
import { PORT_HEAD, PortCells } from './port-cells';
import { leadIn, type PortEntry } from './port-entries';

const SHOWN_LINES = 12;
const SHOWN_ADDRESSES = 4;

export const SOCKET_HEAD = [...PORT_HEAD, ...OWNER_HEAD, 'Address', 'Probe'];

const Remark = ({ children }: { children: ReactNode }) => (
  <Td colSpan={OWNER_HEAD.length} className="text-muted wrap-anywhere">
    {children}
  </Td>
);

const Addresses = ({ addresses, note }: { addresses: string[]; note?: string }) => (
  <Td label="on" className="max-w-64 font-mono text-xs/5">
    {addresses.slice(0, SHOWN_ADDRESSES).join(', ')}
    {addresses.length > SHOWN_ADDRESSES && ` +${formatCount(addresses.length - SHOWN_ADDRESSES)}`}
    {addresses.length > 0 && addresses.every(isWildcard) && (
      <span className="ml-1 font-sans text-muted">&nbsp;any</span>
    )}
    {note && <span className="block font-sans text-muted">{note}</span>}
  </Td>
);

function HolderCells({
  holder,
  asOf,
  note,
  ownerless,
}: {
  holder: Holder;
  asOf: string;
  note?: string;
  ownerless?: string;
}) {
  const { owner, pids, kernel, device, addresses } = holder;
  return (
    <>
      {owner ? (
        <OwnerCells owner={owner} pids={pids} asOf={asOf} />
      ) : (
        <Remark>
          {ownerless ??
            (kernel
              ? `The kernel holds it${device ? ` for ${device}` : ''}, without a process`
              : 'The owner could not be read')}
        </Remark>
      )}
      <Addresses addresses={addresses} note={note} />
    </>
  );
}

function Probes({ probes, stale }: { probes: JudgedProbe[]; stale: boolean }) {
  return probes.map(({ address, path, verdict, detail }) => (
    <div
      key={address + path}
      title={detail}
      className="flex flex-wrap items-center gap-x-1.5 text-xs/5 not-first:mt-0.5"
    >
      <StatusBadge status={stale ? { ...PROBE_STYLES[verdict], tone: 'neutral' } : PROBE_STYLES[verdict]}>
        {stale ? `Was ${PROBE_STYLES[verdict].label.toLowerCase()}` : undefined}
      </StatusBadge>
      <span className="font-mono text-muted">{path}</span>
      {verdict !== 'healthy' && <span className="basis-full text-muted wrap-anywhere">{detail}</span>}
    </div>
  ));
}

function noteOn({ addresses }: Holder, listeners: Listener[]) {
  const sockets = listeners.filter(({ address }) => addresses.includes(address));
  const queue = sockets.find(({ fullQueue }) => fullQueue)?.fullQueue;
  if (queue) return `queue full: ${formatCount(queue.length)} waiting${queue.stopped ? ', process stopped' : ''}`;
  return sockets.every(({ v6Only }) => v6Only) ? 'IPv6 only' : undefined;
}

type Props = { entry: PortEntry; asOf: string; stale: boolean; cluster?: string };

/** A port's rows: one for each holder, outbound socket and rival declaration. */
export function SocketRows({ entry, asOf, stale, cluster }: Props) {
  const all = [
    ...holdersOf(entry.listeners).map((holder, key) => (
      <HolderCells key={key} holder={holder} asOf={asOf} note={noteOn(holder, entry.listeners)} />
    )),
    ...holdersOf(entry.bound).map((holder, key) => (
      <HolderCells key={key} holder={holder} asOf={asOf} note="bound, not listening" />
    )),
    ...entry.outbound.flatMap(({ state, remote, ...socket }) =>
      holdersOf([socket]).map((holder, key) => (
        <HolderCells
          key={key}
          holder={holder}
          asOf={asOf}
          note={`outbound${remote ? ` to ${remote}` : ''}, ${state}`}
          ownerless={state === 'time-wait' ? 'A closed connection, which has no process' : undefined}
        />
      )),
    ),
    ...entry.declarations.map((declaration) => (
      <>
        <Remark>
          {leadIn(declaration)}
          <span className="text-ink">{declaration.by}</span> {declaration.route && `(${declaration.route})`}
        </Remark>
        <Addresses addresses={declaration.address ? [declaration.address] : []} />
      </>
    )),
  ];
  const remark = (text: string) => (
    <>
      <Remark>{text}</Remark>
      <Td />
    </>
  );
  const lines = all.slice(0, SHOWN_LINES);
  if (all.length > SHOWN_LINES) lines.push(remark(`and ${formatCount(all.length - SHOWN_LINES)} more`));
  if (all.length === 0) lines.push(remark('No socket is seen'));

  return lines.map((line, index) => (
    <tr key={index} className="max-md:not-first:pt-0!">
      {index === 0 && <PortCells entry={entry} span={lines.length} cluster={cluster} />}
      {line}
      {index === 0 && (
        <Td wide rowSpan={lines.length} className="w-1/4 min-w-56">
          <Probes probes={entry.probes} stale={stale} />
        </Td>
      )}
    </tr>
  ));
}
