/** The tables of /proc/net that list sockets, each with its inode column, counted from 0. */
const INODE_COLUMNS: Record<string, number> = {
  ...Object.fromEntries(
    ['tcp', 'udp', 'udplite', 'raw', 'icmp'].flatMap((name) => [
      [name, 9],
      [`${name}6`, 9],
    ]),
  ),
  unix: 6,
  netlink: 9,
  packet: 8,
  'sctp/eps': 7,
  'sctp/assocs': 10,
};

export const SOCKET_TABLES = Object.keys(INODE_COLUMNS);

export function* parseInodes(lines: Iterable<string>, table: string): Generator<number> {
  const column = new RegExp(`^\\s*(?:\\S+\\s+){${INODE_COLUMNS[table]}}(\\d+)`);
  for (const line of lines) {
    const inode = Number(column.exec(line)?.[1]);
    if (inode) yield inode;
  }
}
