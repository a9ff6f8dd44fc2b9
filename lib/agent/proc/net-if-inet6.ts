import { normalizeAddress } from '@/lib/model/address';
import { readLinesIfPresent } from './read';

/** Every IPv6 address of this host, also those on an interface that is down. */
export function* readIPv6Addresses(root: string): Generator<string> {
  for (const line of readLinesIfPresent(`${root}/net/if_inet6`)) {
    if (/^[\da-f]{32} /.test(line)) yield normalizeAddress(line.slice(0, 32).replace(/.{4}(?!$)/g, '$&:'));
  }
}
