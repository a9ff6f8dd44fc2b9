import { setTimeout as sleep } from 'node:timers/promises';
import type { Catalog } from '@/lib/catalog/catalog';
import { followCatalog } from '@/lib/catalog/catalog-file';
import type { KubeClient } from '@/lib/kube/client';
import type { SocketTableSpec } from '@/lib/model/socket-table';
import manifest from '@/package.json';
import { catalogScanner } from './catalog-scanner';
import { jsonLog } from './log';
import { PublishLoop } from './publishing/publish-loop';
import { Publisher, type PublisherSettings } from './publishing/publisher';
import { scanRepeatedly } from './scan-loop';

const SHUTDOWN_MS = 5000;

/** Publishes this node until SIGTERM or SIGINT, then ends the process. The table stays, as the node's last report. */
export async function runAgent(
  client: KubeClient,
  catalog: Catalog,
  settings: PublisherSettings & { intervalMs: number; catalogFile?: string },
) {
  const { node, ...rest } = settings;
  const log = jsonLog({ node });
  const loop = new PublishLoop(new Publisher(client, settings, log), settings, log);
  const stopping = new AbortController();
  const signalled = new Promise((resolve) => process.once('SIGTERM', resolve).once('SIGINT', resolve));
  log('info', 'started', { version: manifest.version, server: client.server, ...rest });

  followCatalog(settings.catalogFile, catalog, {
    changed(next) {
      catalog = next;
      log('info', 'catalog reloaded', {});
    },
    failed: (reason) => log('warn', 'the catalog file is broken, so the last good one stays in use', { reason }),
  });

  let unreadBefore = '[]';
  const scanned = (spec: SocketTableSpec) => {
    const unread = JSON.stringify(spec.unread);
    if (unread !== unreadBefore && spec.unread?.length) log('warn', 'some parts are unread', { unread: spec.unread });
    unreadBefore = unread;
    loop.scanned(spec);
  };
  const observer = { scanned, failed: (error: unknown) => loop.failed(error) };
  const scanning = scanRepeatedly(
    catalogScanner(() => catalog),
    settings.intervalMs,
    observer,
    stopping.signal,
  );

  const signal = await signalled;
  log('info', 'stopping', { signal });
  loop.stop();
  stopping.abort();
  const hangs = await Promise.race([scanning, sleep(SHUTDOWN_MS, true)]);
  // Node.js cannot exit while a read hangs. With the handler gone, the signal itself ends the process.
  if (hangs) process.kill(process.pid, signal as string);
  else process.exit(0);
}
