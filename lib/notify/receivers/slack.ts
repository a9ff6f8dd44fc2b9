import { bodyOf, clip, linkOf, titleOf, type Notification } from '@/lib/notify/notification';
import { postJson } from '@/lib/notify/post';
import { asLines } from '@/lib/views/group-facts';
import type { Receiver } from './receiver';

/** Slack's limit on a text object. */
const MAX_TEXT = 3000;
/** Short enough to stay within that limit when every character is escaped. */
const MAX_TITLE = 500;
const PARAGRAPHS = ['Finding', 'In common', 'Remedy', 'Confirm'];

const escape = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** `verbatim` keeps Slack from looking for names to mention, and in plain text it looks for nothing. */
const marked = (text: string) => ({ type: 'section', text: { type: 'mrkdwn', text, verbatim: true } });
const plain = (text: string) => ({
  type: 'section',
  text: { type: 'plain_text', text: clip(text, MAX_TEXT), emoji: false },
});

function messageOf(notification: Notification) {
  const { event, group } = notification;
  const title = escape(clip(titleOf(notification), MAX_TITLE));
  const body = bodyOf(notification);
  const link = linkOf(notification);
  const isParagraph = ([label]: [string, string]) => PARAGRAPHS.includes(label);
  const text = event === 'ended' ? title : `[${group.severity}] ${title}`;
  return {
    text,
    unfurl_links: false,
    blocks: [
      marked(`*${text}*`),
      plain(asLines(body.filter((line) => !isParagraph(line)))),
      ...body.filter(isParagraph).map((line) => plain(asLines([line]))),
      ...(link ? [marked(`<${escape(link)}|Open in Portlight>`)] : []),
    ],
  };
}

/** An incoming webhook, which takes one message a second. */
export const slack = (name: string, url: URL): Receiver => ({
  name,
  pauseMs: 1000,
  send: (notification) => postJson(url, messageOf(notification)),
});
