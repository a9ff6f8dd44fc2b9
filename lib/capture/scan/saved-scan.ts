import type { Capture } from '@/lib/capture/capture';
import { invalid } from '@/lib/model/input-error';
import { SCAN_KIND, scanSchema, type Scan } from '@/lib/model/scan';
import { nodeEventMessage, schedulerMessage } from '@/lib/objects/event-message';

const KIND = new RegExp(`"kind": *"${SCAN_KIND}"`);
/** As jq indents it, or on one line as it is saved. */
const DOCUMENT = /^\{\r?(?:\n[ \t][^\n]*)+(?:\n\})?|^[ \t]{0,8}\{[^\n]*/gm;

/** A file may hold whole event and scheduler messages. This cuts them to the parts that Portlight keeps. */
function withTrimmedMessages(scan: Scan): Scan {
  for (const event of scan.nodes.flatMap(({ events }) => events)) {
    const message = nodeEventMessage(event.message);
    if (message !== event.message)
      Object.assign(event, { id: event.id.replace(event.message, () => message), message });
  }
  for (const pod of scan.pendingPods) pod.unschedulable &&= schedulerMessage(pod.unschedulable);
  return scan;
}

/** Adds a saved scan to the capture, or says why it cannot. */
function addScan(json: string, { scans }: Capture): string | undefined {
  let document;
  try {
    document = JSON.parse(json);
  } catch {
    return 'a saved scan that is broken or cut short';
  }
  const { data, error } = scanSchema.safeParse(document);
  if (data) return void scans.push(withTrimmedMessages(data));
  return document.version > 1
    ? 'a scan that a newer release saved: upgrade Portlight'
    : `a saved scan that was changed (${invalid(error).message})`;
}

/** Reads what `scan --save` wrote, before anything is tidied in it. Gives the rest of the text, with its lines in place. */
export function takeSavedScans(text: string, capture: Capture): string {
  if (!KIND.test(text)) return text;
  let line = 1;
  let counted = 0;
  return text.replace(DOCUMENT, (json, at: number) => {
    if (!KIND.test(json)) return json;
    for (; counted < at; counted++) if (text[counted] === '\n') line++;
    const fault = addScan(json, capture);
    if (fault) capture.unread.suspect(fault, line);
    return json.replace(/[^\n]+/g, '');
  });
}
