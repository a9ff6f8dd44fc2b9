import type { PortRange } from '@/lib/model/port';
import type { Line } from './lines';
import type { Reader, Source } from './reader';

const NAME = /ip_local_(?:port_range|reserved_ports)/g;
/** As sysctl prints it, as a file in /etc/sysctl.d sets it, and as grep shows either. */
const SETTING =
  /^(?:\/\S+:)?[\w./]*(ip_local_port_range|ip_local_reserved_ports)\s*[=:]\s*["']?([\d\s,-]*)["']?(?:#.*)?$/;

const isRange = ({ from, to }: PortRange) => from >= 1 && from <= to && to <= 65535;

function parseRanges(text: string): PortRange[] {
  return text
    .split(',')
    .filter((part) => part.trim())
    .map((part) => {
      const ends = part
        .trim()
        .split(/[\s-]+/)
        .map(Number);
      return { from: ends[0]!, to: ends.length > 2 ? NaN : ends.at(-1)! };
    });
}

/** Reads net.ipv4.ip_local_port_range and ip_local_reserved_ports, by name or as the bare output of `cat`. */
export class SysctlReader implements Reader {
  constructor(private readonly source: Source) {}

  read(line: Line): boolean {
    const { capture, terminal } = this.source;
    const [, named, given] = (line.head.includes('ip_local_') && SETTING.exec(line.text)) || [];
    const name = named ?? this.nameOfBareValue(line.head);
    if (!name) return false;
    const ranges = parseRanges(given ?? line.text);
    const isEphemeral = name === 'ip_local_port_range';
    if (!ranges.every(isRange) || (isEphemeral && (ranges.length !== 1 || ranges[0]!.from === ranges[0]!.to))) {
      capture.unread.suspect(`a value of ${name} that is not a range of ports from 1 to 65535`, line.number);
      return true;
    }
    const values = isEphemeral ? { ephemeralRange: ranges[0] } : { reservedPorts: ranges };
    capture.sysctls.push({ origin: terminal.originOf(line), values });
    return true;
  }

  /** The range is two numbers with space between them, and the reserved ports have none. */
  private nameOfBareValue(text: string): string | undefined {
    const typed = this.source.terminal.command?.text;
    if (!typed?.includes('ip_local_') || !/^\d[\d\s,-]*$/.test(text)) return undefined;
    const name = /^\d+\s+\d+$/.test(text) ? 'ip_local_port_range' : 'ip_local_reserved_ports';
    return typed.match(NAME)?.includes(name) || /ip_local_[*{]/.test(typed) ? name : undefined;
  }
}
