import { BlockList, isIP } from 'node:net';
import { normalizeAddress } from '@/lib/model/address';
import { InputError } from '@/lib/model/input-error';
import { Refusal } from '@/lib/model/refusal';
import { accessBy, grantsTo, type Grant } from './grants';
import type { SignIn } from './sign-in';

export type ProxySettings = { trusted: string[]; userHeader: string; groupsHeader: string; grants: Grant[] };

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function addressList(ranges: string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [, address = '', prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(range) ?? [];
    const bits = isIP(address) === 6 ? 128 : 32;
    if (!isIP(address) || Number(prefix) > bits)
      throw new InputError(`--trusted-proxy: "${range}" is no address or CIDR range.`);
    list.addSubnet(address, Number(prefix ?? bits), familyOf(address));
  }
  return list;
}

/** An authenticating proxy names the user. Only the connection's own address decides whether to believe it. */
export function proxySignIn({ trusted, userHeader, groupsHeader, grants }: ProxySettings): SignIn {
  const proxies = addressList(trusted);
  const unmatchable = grants.find(({ group }) => group.includes(','))?.group;
  if (unmatchable)
    throw new InputError(
      `The group "${unmatchable}" can never match, since commas separate the groups in ${groupsHeader}.`,
    );
  return {
    async identify(c) {
      const peer = normalizeAddress(c.env.incoming.socket.remoteAddress ?? '');
      if (!proxies.check(peer, familyOf(peer))) {
        throw new Refusal(
          'unauthenticated',
          `Portlight must be reached through its sign-in proxy, and ${peer} is not that proxy.`,
        );
      }
      // Node reads headers as Latin-1, and proxies send UTF-8.
      const header = (name: string) =>
        Buffer.from(c.req.header(name) ?? '', 'latin1')
          .toString()
          .trim();
      const user = header(userHeader);
      if (!user) throw new Refusal('unauthenticated', `The proxy sent no ${userHeader} header.`);
      return accessBy(grantsTo(header(groupsHeader).split(/\s*,\s*/), grants), user);
    },
  };
}
