import type { Probe } from '@/lib/model/socket-table';

const MAX_KEYS = 32;
const KEY = /^[\w.-]{1,64}$/;
const SHORT_TEXT = /^[^\p{C}\uFFFD]{0,80}$/u;

function parseObject(body: string): Record<string, unknown> | undefined {
  try {
    return body.startsWith('{') ? JSON.parse(body) : undefined;
  } catch {
    return undefined;
  }
}

/** What of a reply stays the same from one probe to the next. `expected` texts are kept whatever they hold. */
export function replyShape(
  status: number,
  body: string,
  expected: string[] = [],
): Pick<Probe, 'text' | 'keys' | 'flags'> {
  const text = body.trim();
  if (expected.includes(text)) return { text };

  const object = parseObject(text);
  if (object) {
    const keys = Object.keys(object)
      .filter((key) => KEY.test(key))
      .sort()
      .slice(0, MAX_KEYS);
    const flags = keys.flatMap((key) => (typeof object[key] === 'boolean' ? [[key, object[key]] as const] : []));
    return { keys, flags: Object.fromEntries(flags) };
  }
  // A number may be a time, a counter or an id.
  const masked = () => text.replace(/[\w.:+-]*\d[\w.:+-]*/g, (word) => (word === String(status) ? word : '#'));
  return SHORT_TEXT.test(text) ? { text: masked() } : {};
}
