const SOCKET = 'socket:[';

/** The inode in the target of a /proc/PID/fd link, if it is a socket's. */
export const parseSocketLink = (target: string) =>
  target.startsWith(SOCKET) ? Number(target.slice(SOCKET.length, -1)) : undefined;
