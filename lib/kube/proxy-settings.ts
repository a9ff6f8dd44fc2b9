import ipaddr from 'ipaddr.js';
import { isLoopbackHost, normalizeAddress } from '@/lib/model/address';
import { InputError } from '@/lib/model/input-error';

type Environment = Record<string, string | undefined>;

/** Go's rules, and so kubectl's. JavaScript's libraries read NO_PROXY otherwise: they know no CIDR ranges. */
function exempts(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    const address = ipaddr.isValid(host) ? ipaddr.parse(host) : undefined;
    return address?.kind() === range[0].kind() && address.match(range);
  }
  const [, name = entry, onlyPort = port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (onlyPort !== port) return false;
  if (host === normalizeAddress(name)) return true;
  // example.com covers itself and its subdomains; .example.com and *.example.com only the subdomains.
  return name !== '' && !ipaddr.isValid(host) && host.endsWith(`.${name.replace(/^\*?\./, '')}`);
}

function parseProxy(text: string, source: string): URL {
  const url = text.includes('://') ? text : `http://${text}`;
  if (/^(https?|socks(4a?|5h?)?):/i.test(url) && URL.canParse(url)) return new URL(url);
  throw new InputError(`${source} is not a proxy's URL. Write one such as http://proxy:3128 or socks5://proxy:1080.`);
}

/** The proxy that kubectl would use for this server, if any. */
export function proxyFor(server: URL, proxyUrl?: string, env: Environment = process.env): URL | undefined {
  if (proxyUrl) return parseProxy(proxyUrl, "The kubeconfig's proxy-url");
  const read = (name: string) => (env[name] || env[name.toLowerCase()] || '').trim();
  const [variable, defaultPort] = server.protocol === 'https:' ? ['HTTPS_PROXY', '443'] : ['HTTP_PROXY', '80'];
  const host = normalizeAddress(server.hostname);
  if (!read(variable) || isLoopbackHost(host)) return undefined;
  const entries = read('NO_PROXY').toLowerCase().split(',');
  const exempt = entries.some((entry) => exempts(entry.trim(), host, server.port || defaultPort));
  return exempt ? undefined : parseProxy(read(variable), variable);
}
