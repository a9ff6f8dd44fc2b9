import { MAX_INPUT_BYTES } from '@/lib/model/limits';

const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMIT = `${MAX_INPUT_BYTES / MIB} MiB`;

/** Rounded up, so that a size over the limit never reads as equal to it. */
export function formatSize(bytes: number): string {
  if (bytes < KIB) return `${bytes} B`;
  return bytes < MIB ? `${Math.ceil(bytes / KIB)} KiB` : `${Math.ceil((10 * bytes) / MIB) / 10} MiB`;
}

/** Why these files are too large to send, if they are. */
export function sizeRefusal(files: { name: string; size: number }[]): string | undefined {
  const culprit = files.find(({ size }) => size > MAX_INPUT_BYTES);
  if (culprit) return `${culprit.name} is ${formatSize(culprit.size)}, and the limit is ${LIMIT}.`;
  const total = files.reduce((sum, { size }) => sum + size, 0);
  if (total > MAX_INPUT_BYTES) return `Together the files are ${formatSize(total)}, and the limit is ${LIMIT}.`;
}
