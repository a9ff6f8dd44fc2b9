import { isIP } from 'node:net';
import { normalizeAddress } from '@/lib/model/address';

/** The addresses that a hosts file gives for `localhost`. */
export function parseLocalhost(text: string): string[] {
  const addresses = (text.match(/^.*localhost.*$/gim) ?? []).flatMap((line) => {
    const [address = '', ...names] = line.replace(/#.*/, '').trim().split(/\s+/);
    return isIP(address) && names.some((name) => /^localhost\.?$/i.test(name)) ? [normalizeAddress(address)] : [];
  });
  return [...new Set(addresses)];
}
