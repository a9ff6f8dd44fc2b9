import type { Severity } from '@/lib/model/finding';
import { InputError, messageOf } from '@/lib/model/input-error';
import { chooseReceivers, type ReceiverFlags } from '@/lib/notify/receivers/receivers';
import { testNotification } from '@/lib/notify/test-notification';
import { chooseContexts, type ContextFlags } from '@/lib/server/contexts';
import { safeText } from './terminal/safe-text';

export type NotifyTestFlags = ReceiverFlags & ContextFlags & { externalUrl?: string; severity: Severity };

export async function notifyTest(flags: NotifyTestFlags) {
  const contexts = flags.nodeEvents ? chooseContexts(flags) : [];
  const receivers = chooseReceivers(flags, contexts);
  if (receivers.length === 0) {
    throw new InputError(
      'There is no receiver to test. Give --webhook, --slack-webhook, --pagerduty-key, --alertmanager or --node-events, or their variables.',
    );
  }
  const notification = testNotification(flags.clusterName?.[0] ?? 'test', flags);
  const results = await Promise.allSettled(receivers.map((receiver) => receiver.send(notification)));
  for (const [index, result] of results.entries()) {
    const outcome = result.status === 'fulfilled' ? 'accepted' : `failed: ${safeText(messageOf(result.reason))}`;
    console.log(`${receivers[index]!.name}: ${outcome}`);
  }
  for (const { client } of contexts) client.close();
  if (results.some(({ status }) => status === 'rejected')) process.exitCode = 1;
}
