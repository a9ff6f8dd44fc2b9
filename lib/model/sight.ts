import type { Moment } from './cluster';
import type { MatrixRow, NodeRow } from './matrix';
import type { NodeView } from './node-view';
import { PROTOCOLS, type PortFilter, type Protocol } from './port';

/** Whether a node's sockets are known as they are, or were at the time of a capture. */
export const isSeen = ({ sight }: Pick<NodeRow, 'sight'>) => sight === 'live' || sight === 'capture';

/** Whether a port without a socket on this node is known to be unused. */
export const isFullySeen = (row: Pick<NodeRow, 'sight' | 'partial'>) => isSeen(row) && !row.partial;

type Listing = Pick<NodeRow, 'sight' | 'partial' | 'users'> & Pick<MatrixRow, 'unlisted'>;

/** The protocols whose sockets are not all known. Rows that release 0.1 stored say only whether there are any. */
export const unlistedOf = ({ users, unlisted = users?.unlisted, partial }: Listing): Protocol[] =>
  unlisted ?? (partial ? [...PROTOCOLS] : []);

/** Whether a port of this protocol that has no socket on the node is known to have none. */
export const listsAll = (row: Listing, protocol: Protocol) => isSeen(row) && !unlistedOf(row).includes(protocol);

/** Whether the node may use one of these ports, or with none any port, without that being seen. SCTP counts only where it is named. */
export const mayHide = (row: Listing, ports: PortFilter) =>
  ports.length === 0
    ? !isFullySeen(row)
    : ports.some(({ protocol }) => !(protocol ? listsAll(row, protocol) : isFullySeen(row)));

/** When an agent's sockets were last known to be as they are shown. */
export const seenAt = ({ sight, heardAt }: Pick<NodeRow, 'sight' | 'heardAt'>, { asOf }: Moment) =>
  sight === 'live' ? asOf : heardAt;

/** Pasted `ps` output also lists the processes of pods that have a network of their own. */
export const isPasted = ({ sight, scannedAt }: Pick<NodeView, 'sight' | 'scannedAt'>) =>
  sight === 'capture' && !scannedAt;
