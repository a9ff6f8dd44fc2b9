import type { KubeClient } from '@/lib/kube/client';
import { failure } from '@/lib/kube/kube-error';
import { EVENT_SOURCE } from '@/lib/model/kubernetes-names';
import { clip, linkOf, type Notification } from '@/lib/notify/notification';
import { DeliveryError } from '@/lib/notify/post';
import { chatSafe } from '@/lib/views/group-facts';
import type { Receiver } from './receiver';

/** A Node has no namespace, so its Events go to this one. */
const EVENTS_PATH = '/api/v1/namespaces/default/events';
const MAX_MESSAGE = 1024;

function eventOf(notification: Notification, node: string, index: number) {
  const { id, event, group, at, reason } = notification;
  const said = chatSafe(reason ? `Ended (${reason}): ${group.title}.` : `${group.title}.`);
  return {
    // A repeated attempt has the same name, and so adds nothing.
    metadata: { name: `${EVENT_SOURCE}.${id}.${index}` },
    // As kubelet does, since `kubectl describe node` looks for the name in place of the UID.
    involvedObject: { apiVersion: 'v1', kind: 'Node', name: node, uid: node },
    type: event === 'ended' ? 'Normal' : 'Warning',
    reason: event === 'ended' ? 'PortFindingEnded' : 'PortFindingOpened',
    message: clip([said, linkOf(notification)].join(' ').trim(), MAX_MESSAGE),
    source: { component: EVENT_SOURCE },
    firstTimestamp: at,
    lastTimestamp: at,
    count: 1,
  };
}

/** Writes an Event on each of a notification's nodes. A test only asks whether it could. */
export const nodeEvents = (name: string, cluster: string, client: KubeClient): Receiver => ({
  name,
  cluster,
  async send(notification) {
    const path = notification.test ? `${EVENTS_PATH}?dryRun=All` : EVENTS_PATH;
    for (const [index, node] of notification.nodes.entries()) {
      await client.request('POST', path, { body: eventOf(notification, node, index) }).catch((error: unknown) => {
        const { message, status, retryAfterMs } = failure(error);
        if (status !== 409) throw new DeliveryError(message, { status, retryAfterMs });
      });
    }
  },
});
