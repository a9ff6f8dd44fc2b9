import { emptyCapture, type Capture } from '@/lib/capture/capture';
import { Limits } from '@/lib/capture/limits';
import { readCapture } from '@/lib/capture/read-capture';
import { isUnreadable } from '@/lib/capture/read-captures';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';
import { InputError } from '@/lib/model/input-error';
import { decodeText } from '@/lib/model/text';
import { Unreadable, type Chunks } from './chunks';
import { readLog } from './read-log';
import { compactObjects, listParts, startsList } from './read-objects';
import type { Role } from './role';

/** A longer file is read whole only if its start shows more than a log. */
const SHORT_BYTES = 2 ** 21;
const START_BYTES = 2 ** 16;

/** Whether a file shows anything but a log's lines. */
export const showsState = (capture: Capture) =>
  !isUnreadable({ ...capture, errors: [], otherLogLines: 0, emptyLists: 0 });

/** Limits count for each file alone here, and a file past one costs only itself. */
export function readText(file: string, bytes: Uint8Array, command?: string): Capture {
  const limits = new Limits();
  try {
    limits.checkSize('it', bytes);
    return compactObjects(readCapture(file, bytes, limits, command));
  } catch (error) {
    throw error instanceof InputError ? new Unreadable(error.message.replace(/.* takes the input/, 'it is')) : error;
  }
}

async function readList(file: string, content: Chunks, command?: string): Promise<Capture> {
  const capture = emptyCapture(file);
  for await (const { text, firstLine } of listParts(file, content)) {
    const { objects, unread } = readText(file, Buffer.from(text), command);
    capture.objects = capture.objects.concat(objects.map((object) => ({ ...object, line: firstLine })));
    for (const { suspect, reason, line, lastLine } of unread.kept)
      if (suspect)
        capture.unread.suspect(reason.replace(/ at line \d+$/, ''), firstLine + line - 1, firstLine + lastLine - 1);
  }
  return capture;
}

/** Troubleshoot stores sysctls as JSON, and /proc gives a bare value, which for no reserved ports is an empty line. */
function asSysctlOutput(file: string, text: string): string | undefined {
  const name = /\/(ip_local_\w+)$/.exec(file)?.[1];
  if (name) return `${name} = ${text}`;
  if (!file.endsWith('/sysctl.json')) return undefined;
  return Array.from(text.matchAll(/(ip_local_\w+)": ?"([^"]*)"/g), ([, key, value]) => `${key} = ${value}`)
    .join('\n')
    .replaceAll('\\t', ' ');
}

/** Reads one of a bundle's files, in bounded memory. */
export async function readMember(file: string, content: Chunks, { kind, command }: Role): Promise<Capture> {
  if (kind === 'log' || kind === 'pod-log') return readLog(file, content, command);
  const bytes = await content.peek(SHORT_BYTES);
  const start = decodeText(bytes.subarray(0, START_BYTES));
  const sysctls = asSysctlOutput(file, start);
  if (sysctls !== undefined) return readText(file, Buffer.from(sysctls));
  if (bytes.length < SHORT_BYTES) return readText(file, bytes, command);
  if (startsList(start)) return readList(file, content, command);

  const sample = readText(file, Buffer.from(start.slice(0, start.lastIndexOf('\n') + 1) || start), command);
  const isCutDump = sample.unread.kept.some(({ suspect, line }) => suspect && line <= 2);
  const isRuleListing = /^(?:\*(?:nat|filter|mangle|raw)|table \w+ \S+ \{)\s*$/m.test(start);
  if (!isCutDump && !isRuleListing && !showsState(sample)) return readLog(file, content, command);
  return readText(file, await content.peek(MAX_INPUT_BYTES + 1), command);
}
