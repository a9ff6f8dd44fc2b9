import { bodyOf, clip, linkOf, titleOf, type Notification } from '@/lib/notify/notification';
import { postJson } from '@/lib/notify/post';
import { chatSafe } from '@/lib/views/group-facts';
import type { Receiver } from './receiver';

const MAX_SUMMARY = 1024;

function trigger(notification: Notification) {
  const { cluster, group, namespace, at } = notification;
  const link = linkOf(notification);
  return {
    event_action: 'trigger',
    client: 'Portlight',
    ...(link && { client_url: link, links: [{ href: link, text: 'Open in Portlight' }] }),
    payload: {
      summary: clip(titleOf(notification), MAX_SUMMARY),
      source: cluster,
      severity: group.severity,
      timestamp: at,
      component: chatSafe(group.example.subject),
      group: namespace,
      class: group.kind,
      custom_details: Object.fromEntries(bodyOf(notification)),
    },
  };
}

/** Events API v2. A group is one alert there: growth adds to its log, and the end resolves it. */
export const pagerDuty = (name: string, url: URL, routingKey: string): Receiver => ({
  name,
  async send(notification) {
    const alert = { routing_key: routingKey, dedup_key: `portlight/${notification.key}` };
    if (notification.event !== 'ended') await postJson(url, { ...alert, ...trigger(notification) });
    // Nothing else would ever resolve a test.
    if (notification.event === 'ended' || notification.test) await postJson(url, { ...alert, event_action: 'resolve' });
  },
});
