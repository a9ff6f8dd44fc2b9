import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Fleet } from '@/lib/fleet/fleet';
import { isWildcard } from '@/lib/model/address';
import { Notifier } from '@/lib/notify/notifier';
import type { Receiver } from '@/lib/notify/receivers/receiver';
import type { ReceiverFlags } from '@/lib/notify/receivers/receivers';

export type NotifyFlags = ReceiverFlags & { notifyAfter: number; externalUrl?: string; host: string };

const STEP_MS = 500;

/** `listeningAt` is of use in a link only if it is the one address on which the server listens. */
export function startNotifier(
  fleet: Fleet,
  receivers: Receiver[],
  flags: NotifyFlags,
  listeningAt: string,
  log: Logger,
) {
  const baseUrl = flags.externalUrl ?? (isWildcard(flags.host) ? undefined : listeningAt);
  if (receivers.length > 0) log.info({ receivers: receivers.map(({ name }) => name) }, 'notifying');
  if (receivers.length > 0 && !baseUrl) log.warn('notifications have no links, since --external-url is not set');
  const notifier = new Notifier({
    history: fleet.history,
    clusters: fleet.clusters(),
    receivers,
    notifyAfterMs: flags.notifyAfter,
    baseUrl,
    now: fleet.history.now,
    log,
  });
  fleet.receivers = () => notifier.receivers();
  void (async () => {
    for (;;) {
      await notifier.step().catch((err: unknown) => log.error({ err }, 'notifying failed'));
      await sleep(STEP_MS);
    }
  })();
  return notifier;
}
