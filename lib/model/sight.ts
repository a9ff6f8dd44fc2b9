import type { NodeRow } from './matrix';
import type { NodeView } from './node-view';

/** Whether a node's sockets are known as they are, or were at the time of a capture. */
export const isSeen = ({ sight }: Pick<NodeRow, 'sight'>) => sight === 'live' || sight === 'capture';

/** Whether a port without a socket on this node is known to be unused. */
export const isFullySeen = (row: Pick<NodeRow, 'sight' | 'partial'>) => isSeen(row) && !row.partial;

/** Pasted `ps` output also lists the processes of pods that have a network of their own. */
export const isPasted = ({ sight, scannedAt }: Pick<NodeView, 'sight' | 'scannedAt'>) =>
  sight === 'capture' && !scannedAt;
