import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

/** `tls` has the key and certificate of `localhost`. */
async function listening(handler, tls) {
  const server = (tls ? createTlsServer(tls, handler) : createServer(handler)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `${tls ? 'https://localhost' : 'http://127.0.0.1'}:${server.address().port}`;
  return { server, url, stop: () => server.close().closeAllConnections() };
}

/** A reverse proxy. `route` gives each request its backend, and may add headers or a source address. */
export const startProxy = (route, tls?) =>
  listening((incoming, outgoing) => {
    const { url, headers, localAddress } = route(incoming);
    const options = { method: incoming.method, headers: { ...incoming.headers, ...headers }, localAddress };
    const forwarded = request(url + incoming.url, options, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded).on('error', () => outgoing.destroy());
  }, tls);

/** A real OpenID provider. An account is in the group that it is named after. */
export async function startProvider(redirectUri, tls?) {
  const running = await listening(undefined, tls);
  const provider = new Provider(running.url, {
    clients: [{ client_id: 'portlight', client_secret: 'secret', redirect_uris: [redirectUri] }],
    claims: { email: ['email'], groups: ['groups'] },
    cookies: { keys: ['lab'] },
    // The library's own login pages load a font from the internet.
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, email: `${sub}@example.com`, groups: [sub] }) }),
  });

  async function login(incoming, outgoing) {
    if (incoming.method === 'GET') {
      return outgoing
        .setHeader('content-type', 'text/html')
        .end('<form method=post><input name=account aria-label=Account></form>');
    }
    const accountId = new URLSearchParams(await text(incoming)).get('account');
    const grant = new provider.Grant({ accountId, clientId: 'portlight' });
    grant.addOIDCScope('openid email groups');
    return provider.interactionFinished(incoming, outgoing, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  const protocol = provider.callback();
  running.server.on('request', (incoming, outgoing) =>
    (incoming.url.startsWith('/interaction/') ? login : protocol)(incoming, outgoing),
  );
  return running;
}
