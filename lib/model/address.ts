import ipaddr from 'ipaddr.js';

/**
 * The one spelling of an address used everywhere: no brackets or zone, IPv6 compressed, IPv4-mapped as IPv4.
 * Text that is no IP address, such as a host name in a capture, is returned as it is.
 */
export function normalizeAddress(text: string): string {
  const bare = text.replace(/%.*$/, '').replace(/^\[|\]$/g, '');
  return ipaddr.IPv4.isValidFourPartDecimal(bare) || ipaddr.IPv6.isValid(bare) ? ipaddr.process(bare).toString() : bare;
}

export const isWildcard = (address: string) => address === '0.0.0.0' || address === '::';
export const isLoopback = (address: string) => address === '::1' || isLoopback4(address);
export const isIPv6 = (address: string) => address.includes(':');
export const isLoopback4 = (address: string) => address.startsWith('127.');

const covers = (wildcard: string, address: string) => wildcard === '::' || (wildcard === '0.0.0.0' && !isIPv6(address));

/** Whether two binds of one port block each other. `::` counts as dual-stack, since /proc cannot tell. */
export const addressesOverlap = (a: string, b: string) => a === b || covers(a, b) || covers(b, a);

export const formatEndpoint = (address: string, port: number) =>
  isIPv6(address) ? `[${address}]:${port}` : `${address}:${port}`;

/** Whether a host name or address, as typed in a flag or URL, means this machine. */
export function isLoopbackHost(host: string): boolean {
  const address = normalizeAddress(host);
  return host === 'localhost' || (ipaddr.isValid(address) && isLoopback(address));
}
