/** How many IPv6 TCP sockets listen or are connected. Those in TIME_WAIT do not count. */
export function parseTcp6InUse(text: string): number | undefined {
  const match = /^TCP6: inuse (\d+)/m.exec(text);
  return match ? Number(match[1]) : undefined;
}
