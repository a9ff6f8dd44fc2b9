import type { Catalog } from '@/lib/catalog/catalog';
import type { ChangeSink, ChangeSource } from '@/lib/model/change';
import type { Connection } from '@/lib/model/cluster';
import { messageOf } from '@/lib/model/input-error';
import type { SocketTableSpec } from '@/lib/model/socket-table';
import { catalogScanner } from './catalog-scanner';
import { scanRepeatedly, type ScanObserver } from './scan-loop';

const NODE = 'local';

export const NOT_LINUX = `Sockets are read from /proc, which only Linux has, and this is ${process.platform}.`;

const degraded = (message: string): Connection => ({ state: 'degraded', problems: [{ cause: 'error', message }] });

function reportTo(sink: ChangeSink): ScanObserver {
  let reported: SocketTableSpec | undefined;
  let connected = false;
  return {
    scanned(spec) {
      const writtenAt = Date.now();
      if (spec !== reported) sink.apply({ kind: 'table', key: NODE, value: { node: NODE, writtenAt, spec } });
      const renewTime = new Date(writtenAt).toISOString();
      sink.apply({ kind: 'lease', key: NODE, value: { node: NODE, writtenAt, renewTime } });
      if (!connected) sink.connection({ state: 'connected', problems: [] });
      reported = spec;
      connected = true;
    },
    failed(error) {
      connected = false;
      sink.connection(degraded(`This machine's sockets cannot be read. ${messageOf(error)}`));
    },
  };
}

/** This machine as a cluster of one node, through the agent's own scanner. */
export function localSource({
  catalog,
  intervalMs,
  root,
}: {
  catalog: () => Catalog;
  intervalMs: number;
  root?: string;
}): ChangeSource {
  const stopping = new AbortController();
  return {
    start(sink) {
      sink.identify(NODE);
      if (process.platform === 'linux') {
        void scanRepeatedly(catalogScanner(catalog, root), intervalMs, reportTo(sink), stopping.signal);
      } else {
        sink.connection(degraded(`${NOT_LINUX} Pass --kubeconfig to see a cluster, or import pasted output.`));
      }
    },
    stop: () => stopping.abort(),
  };
}
