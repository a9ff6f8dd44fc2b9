import type { KubeClient } from '@/lib/kube/client';
import { proxyFor } from '@/lib/kube/proxy-settings';
import { InputError } from '@/lib/model/input-error';
import { alertmanager } from './alertmanager';
import { nodeEvents } from './node-events';
import { pagerDuty } from './pagerduty';
import type { Receiver } from './receiver';
import { slack } from './slack';
import { webhook } from './webhook';

export type ReceiverFlags = {
  webhook?: string[];
  slackWebhook?: string[];
  alertmanager?: string[];
  pagerdutyKey?: string;
  pagerdutyUrl: string;
  nodeEvents?: boolean;
};

/** The error does not quote the URL, which is often the secret itself. */
function secretUrl(flag: string, text: string): URL {
  const url = /^https?:\/\/\S+$/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url) throw new InputError(`${flag} takes a URL that begins with http:// or https://, with no spaces or quotes.`);
  if (/%(?![0-9a-f]{2})/i.test(url.username + url.password))
    throw new InputError(`In the user or password of ${flag}, write % as %25.`);
  // A broken HTTPS_PROXY should stop the start, not the first page.
  proxyFor(url);
  return url;
}

/** They are called `slack`, `slack-2` and so on. */
const each = (name: string, flag: string, urls: string[] = [], make: (name: string, url: URL) => Receiver) =>
  [...new Set(urls)].map((text, index) => make(index ? `${name}-${index + 1}` : name, secretUrl(flag, text)));

/** Throws an InputError for a flag that cannot work. */
export function chooseReceivers(flags: ReceiverFlags, clusters: { name: string; client: KubeClient }[]): Receiver[] {
  const key = flags.pagerdutyKey?.trim();
  if (key !== undefined && !/^[\w-]+$/.test(key))
    throw new InputError(
      '--pagerduty-key takes the integration key of an Events API v2 integration, and nothing else.',
    );
  if (flags.nodeEvents && clusters.length === 0) throw new InputError('--node-events takes a kubeconfig.');
  return [
    ...each('webhook', '--webhook', flags.webhook, webhook),
    ...each('slack', '--slack-webhook', flags.slackWebhook, slack),
    ...(key ? [pagerDuty('pagerduty', secretUrl('--pagerduty-url', flags.pagerdutyUrl.trim()), key)] : []),
    ...each('alertmanager', '--alertmanager', flags.alertmanager, alertmanager),
    ...(flags.nodeEvents ? clusters.map(({ name, client }) => nodeEvents(`events-${name}`, name, client)) : []),
  ];
}
