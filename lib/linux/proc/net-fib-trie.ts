/** The IPv4 addresses that are routed to this host, also those on an interface that is down. */
export function* parseLocalRoutes(lines: Iterable<string>): Generator<string> {
  let leaf = '';
  for (const line of lines) {
    if (line.includes('|-- ')) leaf = line;
    else if (line.endsWith('/32 host LOCAL')) yield leaf.slice(leaf.lastIndexOf(' ') + 1);
  }
}
