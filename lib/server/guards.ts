import { randomBytes } from 'node:crypto';
import { isIP } from 'node:net';
import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { API_PREFIX } from '@/lib/api/api';
import type { Env } from '@/lib/api/route';
import { normalizeAddress } from '@/lib/model/address';
import { MAX_BUNDLE_BYTES, MAX_INPUT_BYTES } from '@/lib/model/limits';
import { Refusal } from '@/lib/model/refusal';

type Guard = MiddlewareHandler<Env>;

const MIB = 1024 * 1024;

const isWrite = (c: Context) => !['GET', 'HEAD'].includes(c.req.method);

/** Set on the Node response itself, so that they reach the pages that Next.js writes too. */
export const securityHeaders: Guard = (c, next) => {
  const { incoming, outgoing } = c.env;
  const nonce = randomBytes(16).toString('base64');
  const policy = [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'`,
    // Virtualised rows and charts are placed with style attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
  // Next.js takes the nonce for its own scripts from the request.
  Object.assign(incoming.headers, { 'content-security-policy': policy, 'x-nonce': nonce });
  outgoing.setHeader('Content-Security-Policy', policy);
  outgoing.setHeader('X-Content-Type-Options', 'nosniff');
  outgoing.setHeader('Referrer-Policy', 'same-origin');
  outgoing.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
  return next();
};

/** Next.js fails on a path that it cannot decode. */
export const wellFormedPath: Guard = (c, next) => {
  try {
    decodeURIComponent(new URL(c.req.url).pathname);
  } catch {
    throw new Refusal(
      'bad-request',
      'This link is damaged: a % in it starts no valid escape. It may have been cut short.',
    );
  }
  return next();
};

/** Stops DNS rebinding, which needs a name: an address or `localhost` cannot be rebound. */
export function knownHost(names: string[]): Guard {
  const known = new Set(['localhost', ...names].map((name) => name.toLowerCase()));
  return (c, next) => {
    const host =
      c.req
        .header('host')
        ?.toLowerCase()
        .replace(/\.?(:\d+)?$/, '') ?? '';
    if (known.has(host) || isIP(normalizeAddress(host))) return next();
    throw new Refusal(
      'forbidden',
      `This server does not answer to "${host}". Name it with --external-url or --allowed-host.`,
    );
  };
}

/** Stops cross-site request forgery. Browsers send `Sec-Fetch-Site` or `Origin`; a script sends neither, and is let through. */
export function sameOriginWrites(externalUrl: string | undefined): Guard {
  return (c, next) => {
    if (!isWrite(c)) return next();
    const site = c.req.header('sec-fetch-site') ?? 'none';
    const origin = c.req.header('origin');
    const host = c.req.header('host');
    const ours = [`http://${host}`, `https://${host}`, externalUrl];
    if (site === 'same-origin' || (site === 'none' && (!origin || ours.includes(origin)))) return next();
    throw new Refusal('forbidden', 'A page on another site may not write to Portlight.');
  };
}

function refuseSize(bytes: number, hint = ''): never {
  throw new Refusal('too-large', `The request is over the limit of ${bytes / MIB} MiB.${hint}`);
}

const sizeLimit = (maxSize: number): Guard => bodyLimit({ maxSize, onError: () => refuseSize(maxSize) });
const ordinaryLimit = sizeLimit(MIB);
const manifestLimit = sizeLimit(16 * MIB);

/** Counts an import as it streams to its worker. `bodyLimit` would hold one of unknown length in memory. */
function importLimit(statedLength: number, isBundle: boolean) {
  const most = isBundle ? MAX_BUNDLE_BYTES : MAX_INPUT_BYTES;
  const hint = isBundle ? '' : ' For an archive or a folder, add ?bundle=true.';
  // The extra MiB is for multipart's own headers.
  const admit = (bytes: number) => bytes > most + MIB && refuseSize(most, hint);
  admit(statedLength);
  let received = 0;
  return new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      admit((received += chunk.length));
      stream.enqueue(chunk);
    },
  });
}

export const boundedBody: Guard = (c, next) => {
  if (!isWrite(c)) return next();
  const { url, method, headers, body } = c.req.raw;
  const isImport = c.req.path === `${API_PREFIX}/imports` || c.req.path === `${API_PREFIX}/imports/preview`;
  const counted = isImport
    ? body?.pipeThrough(importLimit(Number(headers.get('content-length')), c.req.query('bundle') === 'true'))
    : body;
  // To count a body of unknown length, bodyLimit copies the request, which only a native Request allows.
  c.req.raw = new Request(url, { method, headers, body: counted, duplex: 'half' } as RequestInit);
  if (isImport) return next();
  return c.req.path.startsWith(API_PREFIX) && c.req.path.endsWith('/check')
    ? manifestLimit(c, next)
    : ordinaryLimit(c, next);
};

/** Counted for each user, or before sign-in for each address. */
export function boundedWrites(perMinute: number): Guard {
  const limiter = new RateLimiterMemory({ points: perMinute, duration: 60 });
  return async (c, next) => {
    try {
      if (isWrite(c)) await limiter.consume(c.var.user ?? c.env.incoming.socket.remoteAddress ?? '');
    } catch (refusal) {
      if (!(refusal instanceof RateLimiterRes)) throw refusal;
      const seconds = Math.ceil(refusal.msBeforeNext / 1000);
      c.header('Retry-After', String(seconds));
      throw new Refusal('rate-limited', `The limit is ${perMinute} writes a minute. Try again in ${seconds} s.`);
    }
    return next();
  };
}
