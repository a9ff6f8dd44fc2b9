import type { Capture } from '@/lib/capture/capture';
import type { Line } from '@/lib/capture/lines';
import { REPORT_TAG, ScanReport } from './report';

const BEGIN_OR_END = new RegExp(`^${REPORT_TAG} (\\d+) (begin|end) ?(\\S*)`);
/** Anything else within a report, such as a warning from ssh or the next prompt, is for other readers. */
const TAG =
  /^(?:(?:self|time|order|osrelease|ip_local_port_range|btime|out|socket|sctp|failed|inet6|route|holds|listed|again|stat|denied|instance|elsewhere|young|exe|status|cgroup|target|reply|gone) |(?:ip_local_reserved_ports|selected|finished)\b)/;

/** Lines of a report in which other readers would see a socket or a rule, and take it for a listing. */
const STRAY = /^(?:socket (?:tcp|udp)6? \d+: |out (?:ss|bound|links|nft|nft:\S+|iptables:ip6?|legacy:ip6?) )/;

export const beginsReport = (text: string) => BEGIN_OR_END.exec(text)?.[2] === 'begin';

/** Finds the scan script's output in a file. A parallel shell may mix the lines of several hosts. */
export class ReportReader {
  private readonly open = new Map<string | undefined, { report: ScanReport; line: number; lastLine: number }>();

  constructor(private readonly capture: Capture) {}

  read({ text, head, host, number }: Line): boolean {
    const [, version, edge, name] = BEGIN_OR_END.exec(head) ?? [];
    if (edge && version !== '1') {
      this.capture.unread.suspect('the output of a newer scan script: upgrade Portlight', number);
      return true;
    }
    if (edge === 'begin') {
      this.end(host);
      this.open.set(host, { report: new ScanReport(name!), line: number, lastLine: number });
    }
    const open = this.open.get(host);
    if (!edge && !(open ? TAG : STRAY).test(head)) return false;
    if (!open) this.capture.unread.suspect("a scan's output that lacks its start", number);
    else {
      open.lastLine = number;
      if (edge === 'end') this.end(host, text);
      else open.report.add(text);
    }
    return true;
  }

  finish() {
    for (const host of this.open.keys()) this.end(host);
  }

  private end(host: string | undefined, lastLine?: string) {
    const open = this.open.get(host);
    if (!open) return;
    this.open.delete(host);
    const fault = lastLine ? open.report.faultAt(lastLine) : "a scan's output that is cut short";
    this.capture.unread.close();
    if (fault) this.capture.unread.suspect(fault, open.line, open.lastLine);
    this.capture.reports.push({ report: open.report, fault });
  }
}
