import { parsePortFilter, portKey, type Port } from '@/lib/model/port';

/** Reads `?port=`. Besides `tcp/10256` it takes what a person would type: `10256`, `53/udp`. */
export function parseSelectedPort(text: string | null): (Port & { key: string }) | undefined {
  try {
    const [term, ...more] = parsePortFilter(text ?? '');
    if (!term || more.length > 0 || term.from !== term.to) return undefined;
    const port = { protocol: term.protocol ?? 'tcp', port: term.from };
    return { ...port, key: portKey(port) };
  } catch {
    return undefined;
  }
}
