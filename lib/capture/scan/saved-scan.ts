import type { Capture } from '@/lib/capture/capture';
import { invalid } from '@/lib/model/input-error';
import { SCAN_KIND, scanSchema } from '@/lib/model/scan';

const KIND = new RegExp(`"kind": *"${SCAN_KIND}"`);

/** Reads what `scan --save` wrote. False if the text is something else. */
export function readSavedScan(text: string, { scans, unread }: Capture): boolean {
  if (!text.trimStart().startsWith('{') || !KIND.test(text)) return false;
  let document;
  try {
    document = JSON.parse(text);
  } catch {
    unread.suspect('a saved scan that is broken or cut short', 1);
    return true;
  }
  const { data, error } = scanSchema.safeParse(document);
  if (data) scans.push(data);
  else if (document.version > 1) unread.suspect('a scan that a newer release saved: upgrade Portlight', 1);
  else unread.suspect(`a saved scan that was changed (${invalid(error).message})`, 1);
  return true;
}
