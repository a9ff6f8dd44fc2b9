import { createServer, type RequestListener } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { createSignIn, type AuthFlags } from '@/lib/auth/auth';
import { followCatalog, loadCatalog } from '@/lib/catalog/catalog-file';
import { Fleet } from '@/lib/fleet/fleet';
import { keepFollowingIncidents } from '@/lib/fleet/incident-faults';
import { openHistory } from '@/lib/history/open';
import { InputError } from '@/lib/model/input-error';
import { followPolicy, loadPolicy } from '@/lib/policy/policy-file';
import type { Notifier } from '@/lib/notify/notifier';
import { chooseReceivers } from '@/lib/notify/receivers/receivers';
import { createWorkers } from '@/lib/workers/pool';
import { underBasePath } from './base-path';
import { chooseContexts, type ContextFlags } from './contexts';
import { createHttpApp, type HttpFlags } from './http-app';
import { listen } from './listen';
import { createLog, type LogFlags } from './log';
import { startNotifier, type NotifyFlags } from './notifications';
import { loadPages } from './pages';
import { ServerScans, type RunScan, type ScanFlags } from './scans';
import { startSources, type SourceFlags } from './sources';

export type ServeFlags = AuthFlags &
  ContextFlags &
  HttpFlags &
  LogFlags &
  NotifyFlags &
  ScanFlags &
  SourceFlags & {
    port: number;
    dataDir: string;
    databaseUrl?: string;
    retention: number;
    grace: number;
    silentAfter: number;
    catalog?: string;
    policy?: string;
    poolLabel?: string;
    workerMemory: number;
  };

/** On SIGTERM, how long requests may take to finish, and then history to close. */
const DRAIN_MS = 5000;
/** Longer than the idle timeout of common load balancers, so that they close first. */
const KEEP_ALIVE_MS = 65_000;
/** A token or a proxy's header may list hundreds of groups, which passes Node's 16 KiB. */
const MAX_HEADER_BYTES = 64 * 1024;

/** With `scanFirst`, the dashboard opens on the result of that scan. */
export async function serve(flags: ServeFlags, packageRoot: string, scanFirst?: RunScan) {
  const { basePath = '' } = flags;
  const log = createLog(flags);
  const catalog = await loadCatalog(flags.catalog);
  const policy = await loadPolicy(flags.policy);
  const contexts = chooseContexts(flags);
  const receivers = chooseReceivers(flags, contexts);
  if (scanFirst && contexts.length !== 1) throw new InputError('--scan takes a kubeconfig, and one context of it.');

  // Flags and the port are checked before the database is touched. Requests that come early wait for the app.
  let start!: (listener: RequestListener) => void;
  const started = new Promise<RequestListener>((resolve) => (start = resolve));
  const signIn = createSignIn(flags, {
    contexts,
    secret: () => started.then(() => history.secret('session')),
  });
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS, maxHeaderSize: MAX_HEADER_BYTES },
    async (request, response) => (await started)(request, response),
  );
  const url = (await listen(server, flags.host, flags.port)) + basePath;

  const history = await openHistory({
    ...(flags.databaseUrl ? { databaseUrl: flags.databaseUrl } : { dataDir: flags.dataDir }),
    retentionMs: flags.retention,
    onError: (err) => log.error({ err }, 'history failed'),
    onWarning: (message) => log.warn(message),
  });
  const settings = {
    catalog,
    policy,
    poolLabel: flags.poolLabel,
    graceMs: flags.grace,
    silentAfterMs: flags.silentAfter,
    notifyAfterMs: flags.notifyAfter,
  };
  const workers = createWorkers(flags.workerMemory, (err) => log.error({ err }, 'worker failed'));
  const fleet = new Fleet(history, settings, workers, (err) => log.error({ err }, 'fleet update failed'));
  keepFollowingIncidents(fleet, (err) => log.error({ err }, 'incidents could not be brought up to date'));
  followCatalog(flags.catalog, catalog, {
    changed(next) {
      fleet.settings.catalog = next;
      fleet.catalogProblem = undefined;
      log.info('catalog reloaded');
    },
    failed(reason) {
      fleet.catalogProblem = reason;
      log.warn({ reason }, 'the catalog file is broken, so the last good one stays in use');
    },
  });
  followPolicy(flags.policy, policy, {
    changed(next) {
      fleet.settings.policy = next;
      fleet.policyProblem = undefined;
      log.info('policy reloaded');
    },
    failed(reason) {
      fleet.policyProblem = reason;
      log.warn({ reason }, 'the policy file is broken, so the last good one stays in use');
    },
  });

  if (flags.auth === 'token' && !flags.rbacRoles && contexts.length > 1)
    log.warn(
      `whoever ${contexts[0]!.name} admits is an editor of every cluster: --rbac-roles lets each decide for itself`,
    );

  const scans = new ServerScans(fleet, contexts, flags, log);
  // Before the signals are taken, since a scan has its own use for them.
  const home = scanFirst && (await scans.scan(contexts[0]!, scanFirst));

  let notifier: Notifier | undefined = undefined;
  async function shutDown(signal: string) {
    log.info({ signal }, 'stopping');
    const closed = new Promise((resolve) => server.close(resolve));
    await Promise.race([Promise.all([closed, notifier?.stop()]), setTimeout(DRAIN_MS)]);
    fleet.stop();
    await Promise.race([
      Promise.all([history.close(), workers.uploads.stop(), workers.queries.stop()]),
      setTimeout(DRAIN_MS),
    ]);
    log.info('stopped');
    process.exit(0);
  }
  process.once('SIGTERM', shutDown).once('SIGINT', shutDown);

  const [pages] = await Promise.all([
    loadPages(packageRoot, basePath),
    startSources(fleet, contexts, flags, packageRoot, log),
  ]);
  notifier = startNotifier(fleet, receivers, flags, url, log);
  const app = createHttpApp(flags, { fleet, scans, home, signIn, pages, log });
  // Next.js has its own use for the global Request and Response.
  start(underBasePath(basePath, getRequestListener(app.fetch, { overrideGlobalObjects: false })));
  log.info({ url }, 'listening');
}
