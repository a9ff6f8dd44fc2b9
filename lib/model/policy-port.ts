import type { NodeView } from './node-view';
import type { PolicyPort } from './policy';
import { DEFAULT_EPHEMERAL_RANGE, PROTOCOLS, type Protocol } from './port';

const PORT_TEXT = /^(?:(tcp|udp|sctp) ?\/ ?)?(?:(ephemeral)|(\d+)(?: ?[-–] ?(\d+))?)(?: ?\/ ?(tcp|udp|sctp))?$/;

/** Reads `10250`, `8472/udp`, `udp/8472`, `30000-32767` and `ephemeral`. */
export function parsePolicyPort(text: string): PolicyPort | undefined {
  const [match, before, ephemeral, first, last = first, after] = PORT_TEXT.exec(text.trim().toLowerCase()) ?? [];
  if (!match || (before && after)) return undefined;
  const protocol = (before ?? after) as Protocol | undefined;
  if (ephemeral) return { ephemeral: true, protocol };
  const [from, to] = [Number(first), Number(last)];
  return from >= 1 && from <= to && to <= 65535 ? { protocol: protocol ?? 'tcp', from, to } : undefined;
}

/** Without its protocol. */
export function portNumbers(port: PolicyPort): string {
  if ('ephemeral' in port) return 'ephemeral';
  return port.from === port.to ? String(port.from) : `${port.from}-${port.to}`;
}

/** As the file has it. */
export function formatPolicyPort(port: PolicyPort): string {
  const isImplied = port.protocol === ('ephemeral' in port ? undefined : 'tcp');
  return portNumbers(port) + (isImplied ? '' : `/${port.protocol}`);
}

export const protocolsOf = ({ protocol }: PolicyPort): readonly Protocol[] => (protocol ? [protocol] : PROTOCOLS);

export const ephemeralRangeOf = (view: Pick<NodeView, 'ephemeralRange'>) =>
  view.ephemeralRange ?? DEFAULT_EPHEMERAL_RANGE;

/** In order, and with runs of three or more and overlapping ranges joined. */
export function joinPorts(ports: PolicyPort[]): PolicyPort[] {
  const ranges = ports.flatMap((port) => ('ephemeral' in port ? [] : { ...port })).sort((a, b) => a.from - b.from);
  const runs = PROTOCOLS.flatMap((protocol) => {
    const joined: typeof ranges = [];
    for (const range of ranges.filter((each) => each.protocol === protocol)) {
      const last = joined.at(-1);
      if (last && range.from <= last.to + 1) last.to = Math.max(last.to, range.to);
      else joined.push(range);
    }
    return joined;
  });
  const random = PROTOCOLS.filter((protocol) =>
    ports.some((port) => 'ephemeral' in port && protocolsOf(port).includes(protocol)),
  );
  return [
    ...runs
      .flatMap((run) =>
        run.to === run.from + 1 ? [run.from, run.to].map((at) => ({ ...run, from: at, to: at })) : run,
      )
      .sort((a, b) => a.from - b.from),
    ...random.map((protocol) => ({ ephemeral: true as const, protocol })),
  ];
}
