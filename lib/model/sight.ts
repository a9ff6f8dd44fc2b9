import type { NodeRow } from './matrix';
import type { NodeView } from './node-view';
import { PROTOCOLS, type Protocol } from './port';

/** Whether a node's sockets are known as they are, or were at the time of a capture. */
export const isSeen = ({ sight }: Pick<NodeRow, 'sight'>) => sight === 'live' || sight === 'capture';

/** Whether a port without a socket on this node is known to be unused. */
export const isFullySeen = (row: Pick<NodeRow, 'sight' | 'partial'>) => isSeen(row) && !row.partial;

/** The protocols whose sockets are not all known. Rows that release 0.1 stored say only whether there are any. */
export const unlistedOf = ({ users, partial }: NodeRow): readonly Protocol[] =>
  users?.unlisted ?? (partial ? PROTOCOLS : []);

/** Whether a port of this protocol that has no socket on the node is known to have none. */
export const listsAll = (row: NodeRow, protocol: Protocol) => isSeen(row) && !unlistedOf(row).includes(protocol);

/** Pasted `ps` output also lists the processes of pods that have a network of their own. */
export const isPasted = ({ sight, scannedAt }: Pick<NodeView, 'sight' | 'scannedAt'>) =>
  sight === 'capture' && !scannedAt;
