import { normalizeAddress } from '@/lib/model/address';

/** Every IPv6 address of this host, also those on an interface that is down. */
export function* parseIPv6Addresses(lines: Iterable<string>): Generator<string> {
  for (const line of lines) {
    if (/^[\da-f]{32} /.test(line)) yield normalizeAddress(line.slice(0, 32).replace(/.{4}(?!$)/g, '$&:'));
  }
}
