import type { Catalog } from '@/lib/catalog/catalog';
import { partName } from '@/lib/model/part-name';
import type { SocketTableSpec } from '@/lib/model/socket-table';
import manifest from '@/package.json';
import { addresses } from './collectors/addresses';
import { bound } from './collectors/bound';
import { boundSuspects } from './collectors/bound-suspects';
import type { Collector, Scan } from './collectors/collector';
import { forwarding } from './collectors/forwarding/forwarding';
import { instances } from './collectors/instances';
import { compareSockets } from './collectors/socket-tables';
import { listeners } from './collectors/listeners';
import { localhost } from './collectors/localhost';
import { outbound } from './collectors/outbound';
import { ephemeralRange, reservedPorts } from './collectors/sysctls';
import { tunnels } from './collectors/tunnels';
import { probes } from './probing/prober';
import { Processes } from './processes/processes';
import { runProgram } from './run-program';
import { capSize } from './size-cap';
import { UnreadParts } from './unread';

/** By the field that each fills, in the order in which they run. Each may use the fields of those before it. */
const COLLECTORS = {
  localhost,
  ephemeralRange,
  reservedPorts,
  listeners,
  instances,
  outbound,
  bound,
  boundSuspects,
  forwarding,
  tunnels,
  addresses,
  probes,
} satisfies { [Field in keyof SocketTableSpec]?: Collector<Field> };

/** Reads one node, again and again. A part that cannot be read is named in `unread`, and the rest is still reported. */
export class Scanner {
  private readonly closing = new AbortController();
  private readonly collectors;

  constructor(catalog: Catalog, root = '/proc', run = runProgram) {
    const processes = new Processes(root, (name) => catalog.identify({ name }) !== undefined);
    const host = { root, catalog, processes, run, signal: this.closing.signal };
    this.collectors = Object.entries(COLLECTORS).map(([field, setUp]) => ({ field, collect: setUp(host) }));
  }

  /** Call it only once the last scan has ended. Rejects if no socket table can be read. */
  async scan(): Promise<SocketTableSpec> {
    const spec: SocketTableSpec = { agentVersion: manifest.version, listeners: [] };
    const scan: Scan = { spec, unread: new UnreadParts(), running: new Set(), lacking: [] };
    for (const { field, collect } of this.collectors) {
      try {
        Object.assign(spec, { [field]: await collect(scan) });
      } catch (error) {
        if (field === 'listeners') throw error;
        scan.unread.note(partName(field), error);
      }
    }
    const capped = capSize({ ...spec, unread: scan.unread.list() });
    capped.listeners.sort(compareSockets);
    return capped;
  }

  close() {
    this.closing.abort();
  }
}
