import { lsof } from './lsof';
import { netstat } from './netstat';
import { ss } from './ss';

export const FORMATS = [netstat, ss, lsof];

/** What the tools print around their rows. */
export const FILLER =
  /^(?:Active (?:Internet|UNIX|Bluetooth) |Proto\s+RefCnt|\(Not all processes|will not be shown|\(No info could be read|netstat: (?:showing only|can't scan)|RTNETLINK answers(?!: Address)|Cannot open netlink|lsof: (?:WARNING|no pwd)|Output information may be|(?:Peer )?(?:Address:Port\s*)?Process$|(?:PID\/)?Program name$)/;

export const isSocketLine = (head: string) =>
  FILLER.test(head) || FORMATS.some(({ header, row }) => header.test(head) || row.test(head));

const MAY_HOLD_ROW = /LISTEN|UNCONN|ESTAB|TIME.WAIT|Recv-Q|:\*|IPv[46]|\bFD\b/;
const ROW_START =
  /(?<![\w.-])(?:(?:tcp|udp|sctp)6?\s+[\dA-Z]|(?:LISTEN|UNCONN|ESTAB|TIME-WAIT)\s+\d|(?:Netid|State|Proto)\s+[SR]|COMMAND\s+PID|[a-zA-Z][\w.\\:-]*\s+\d+\s+\S+\s+\d+[a-z]\s+IPv)/;

/**
 * The socket row or header inside a line that has more around it: a sentence, a line number, a timestamp, a bullet,
 * the bars of a Markdown table, or the quotes of a JSON list.
 */
export function socketLineIn(text: string): string | undefined {
  if (!MAY_HOLD_ROW.test(text)) return undefined;
  const plain = text.replaceAll('|', ' ').replaceAll('\\"', '"');
  const start = ROW_START.exec(plain)?.index;
  // A commented-out row is still a row, but a log line that quotes one of the past is not.
  if (start === undefined || start > 120 || /\bmsg=|"msg"/.test(plain.slice(0, start))) return undefined;
  const row = plain
    .slice(start)
    .replace(/(?:`.*|["'],?|\}\}|\s<-.*)$/, '')
    .trim();
  return isSocketLine(row) ? row : undefined;
}
