import { bodyOf, titleOf } from '@/lib/notify/notification';
import { postJson } from '@/lib/notify/post';
import { asLines } from '@/lib/views/group-facts';
import type { Receiver } from './receiver';

export const webhook = (name: string, url: URL): Receiver => ({
  name,
  send(notification) {
    const { key, nodes, ...fields } = notification;
    return postJson(url, { ...fields, text: `${titleOf(notification)}\n${asLines(bodyOf(notification))}` });
  },
});
