import { toTime } from '@/lib/model/primitives';
import { bodyOf, linkOf, type Notification } from '@/lib/notify/notification';
import { postJson } from '@/lib/notify/post';
import { asLines, headlineOf } from '@/lib/views/group-facts';
import type { Receiver } from './receiver';

/** Alertmanager resolves an alert that is not sent again within this time, which outlasts a restart of Portlight. */
const VALID_MS = 15 * 60_000;
/** Longer than the usual `group_wait`, or a test would be resolved before anyone is told. */
const TEST_VALID_MS = 2 * 60_000;

/** The labels are the alert's identity, so they hold only what is the same in all of a group's notifications. */
function alertOf(notification: Notification) {
  const { event, cluster, group, namespace, at, test } = notification;
  const link = linkOf(notification);
  return {
    labels: {
      alertname: test ? 'PortlightTest' : 'PortlightFinding',
      cluster,
      group: group.id,
      kind: group.kind,
      severity: group.severity,
      ...(namespace && { namespace, owner_namespace: namespace }),
    },
    annotations: {
      summary: headlineOf(group, cluster),
      description: asLines(bodyOf(notification)),
      ...(link && { dashboard_url: link }),
    },
    startsAt: group.since && group.since < at ? group.since : at,
    endsAt: event === 'ended' ? at : toTime(Date.now() + (test ? TEST_VALID_MS : VALID_MS)),
    generatorURL: link,
  };
}

/** `base` is Alertmanager's own address, with its route prefix if it has one. */
export function alertmanager(name: string, base: URL): Receiver {
  const url = new URL(base);
  url.pathname = `${base.pathname.replace(/(\/api\/v2(\/alerts)?)?\/*$/, '')}/api/v2/alerts`;
  const repeat = (notifications: Notification[]) => postJson(url, notifications.map(alertOf));
  return { name, repeat, send: (notification) => repeat([notification]) };
}
