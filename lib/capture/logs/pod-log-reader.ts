import type { Line } from '@/lib/capture/lines';
import type { Reader, Source } from '@/lib/capture/reader';
import { Terminal } from '@/lib/capture/shell/terminal';
import { LogReader } from './log-reader';

const START = /^==== START logs for container \S+ of pod ([a-z\d-]+)\/([a-z\d.-]+) ====$/;
const END = '==== END logs for container ';

/** Reads the logs that `kubectl cluster-info dump` prints among its objects. Whatever one holds is only that pod's. */
export class PodLogReader implements Reader {
  private isDump = false;

  constructor(private readonly source: Source) {}

  read({ head }: Line): boolean {
    const [, namespace, name] = START.exec(head) ?? [];
    if (!name) return false;
    this.isDump = true;
    const { capture, lines } = this.source;
    const own = { ...capture, errors: [] as typeof capture.errors, logHosts: new Set<string>() };
    const log = new LogReader({ ...this.source, capture: own, terminal: new Terminal() });
    for (let line; (line = lines.next());) {
      log.read(line);
      if (line.text.includes(END)) break;
    }
    const pod = { namespace, name };
    for (const captured of own.errors)
      capture.errors.push({ ...captured, origin: { pod }, error: { ...captured.error, pod, beforeListing: true } });
    capture.otherLogLines = own.otherLogLines;
    return true;
  }

  /** By default it dumps only kube-system and one other namespace. */
  finish() {
    if (this.isDump) for (const object of this.source.capture.objects) object.listsAll ??= false;
  }
}
