import type { NodeRow } from './matrix';

/** Whether a node's sockets are known as they are, or were at the time of a capture. */
export const isSeen = ({ sight }: Pick<NodeRow, 'sight'>) => sight === 'live' || sight === 'capture';

/** Whether a port without a socket on this node is known to be unused. */
export const isFullySeen = (row: Pick<NodeRow, 'sight' | 'partial'>) => isSeen(row) && !row.partial;
