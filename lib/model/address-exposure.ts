import { isIPv6, isLoopback, isWildcard } from './address';

/** How widely an address can be reached. Narrowest first. */
export const EXPOSURES = ['loopback', 'private', 'any'] as const;
export type Exposure = (typeof EXPOSURES)[number];

/** RFC 1918, carrier-grade NAT, link-local, and multicast that stays on the link. */
const PRIVATE_IPV4 =
  /^(10\.|172\.(1[6-9]|2\d|3[01])\.|192\.168\.|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.|169\.254\.|224\.0\.0\.)/;
/** Unique local, link-local, and multicast that stays on the link. By prefix, since netstat cuts long addresses. */
const PRIVATE_IPV6 = /^(f[cd][0-9a-f]{2}|fe[89ab][0-9a-f]|ff02):/;

/** A wildcard counts as `any`. A host name, as in pasted output, is one address that is not known to be public. */
export function exposureOf(address: string): Exposure {
  if (isWildcard(address)) return 'any';
  if (isLoopback(address) || /^(ip6-)?localhost/.test(address)) return 'loopback';
  if (isIPv6(address)) return PRIVATE_IPV6.test(address) ? 'private' : 'any';
  return /^[\d.]+$/.test(address) && !PRIVATE_IPV4.test(address) ? 'any' : 'private';
}

export const isWider = (a: Exposure, b: Exposure) => EXPOSURES.indexOf(a) > EXPOSURES.indexOf(b);

export const widest = (exposures: Exposure[]) => exposures.reduce((a, b) => (isWider(b, a) ? b : a), 'loopback');
