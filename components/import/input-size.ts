import { MAX_BUNDLE_BYTES, MAX_INPUT_BYTES } from '@/lib/model/limits';

const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMIT = `${MAX_INPUT_BYTES / MIB} MiB`;
export const BUNDLE_LIMIT = `${MAX_BUNDLE_BYTES / 1024 / MIB} GiB`;

/** Rounded up, so that a size over the limit never reads as equal to it. */
export function formatSize(bytes: number): string {
  if (bytes < KIB) return `${bytes} B`;
  return bytes < MIB ? `${Math.ceil(bytes / KIB)} KiB` : `${Math.ceil((10 * bytes) / MIB) / 10} MiB`;
}

type Sized = { name: string; size: number; kind?: 'file' | 'folder' | 'archive' };

function refusalOver(files: Sized[], most: number, limit: string): string | undefined {
  const culprit = files.find(({ size }) => size > most);
  if (culprit) return `${culprit.name} is ${formatSize(culprit.size)}, and the limit is ${limit}.`;
  const total = files.reduce((sum, { size }) => sum + size, 0);
  if (total > most) return `Together the files are ${formatSize(total)}, and the limit is ${limit}.`;
}

/** Why these files are too large to send, if they are. */
export function sizeRefusal(files: Sized[]): string | undefined {
  const text = files.filter(({ kind = 'file' }) => kind === 'file');
  return refusalOver(text, MAX_INPUT_BYTES, LIMIT) ?? refusalOver(files, MAX_BUNDLE_BYTES, BUNDLE_LIMIT);
}
