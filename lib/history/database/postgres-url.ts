import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import pg from 'pg';
import { InputError, messageOf } from '@/lib/model/input-error';

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
/** The values of `ssl`, which JDBC and pg use in place of `sslmode`, and pg's own mode. */
const ALIASES = new Map([
  ['true', 'require'],
  ['1', 'require'],
  ['no-verify', 'require'],
  ['false', 'disable'],
  ['0', 'disable'],
]);

/** The TLS settings to try in turn; `false` is a connection without TLS. */
function tlsAttempts(query: URLSearchParams): (ConnectionOptions | false)[] {
  const setting = (name: string) => query.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined;
  function file(name: string, defaultName: string) {
    const fallback = join(homedir(), '.postgresql', defaultName);
    const path = setting(name) ?? (existsSync(fallback) ? fallback : undefined);
    return path && readFileSync(path, 'utf8');
  }

  const systemRoots = setting('sslrootcert') === 'system';
  const defaultMode = systemRoots ? 'verify-full' : setting('sslnegotiation') === 'direct' ? 'require' : 'prefer';
  const written = query.get('sslmode') || query.get('ssl') || setting('sslmode') || defaultMode;
  const mode = ALIASES.get(written) ?? written;
  if (!MODES.includes(mode)) throw new Error(`sslmode is "${written}", but must be one of ${MODES.join(', ')}`);
  if (systemRoots && mode !== 'verify-full') throw new Error('sslrootcert=system takes sslmode=verify-full');
  if (mode === 'disable') return [false];

  const ca = systemRoots ? undefined : file('sslrootcert', 'root.crt');
  const tls: ConnectionOptions = {
    ca,
    crl: ca && file('sslcrl', 'root.crl'),
    cert: file('sslcert', 'postgresql.crt'),
    key: file('sslkey', 'postgresql.key'),
    passphrase: query.get('sslpassword') ?? undefined,
    rejectUnauthorized: ca !== undefined || mode.startsWith('verify-'),
    // Anyone can get a certificate from a public CA, so without a CA of the user's the name is checked in any mode.
    ...(ca && mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  return mode === 'allow' ? [false, tls] : mode === 'prefer' ? [tls, false] : [tls];
}

/**
 * Reads a URL as libpq does. pg alone takes every `sslmode` for `verify-full`, and even in its libpq mode it neither
 * falls back for `prefer` and `allow` nor reads PGSSLROOTCERT. `place` names the server without credentials.
 */
export function readPostgresUrl(text: string): { place: string; attempts: pg.ClientConfig[] } {
  let address: pg.Client;
  const [, base = '', search] = /^([^?]*)\??(.*)$/s.exec(text.trim())!;
  const query = new URLSearchParams(search);
  const rest = new URLSearchParams([...query].filter(([name]) => !name.startsWith('ssl')));
  const connectionString = `${base}?${rest}`;
  try {
    if (!/^postgres(ql)?:\/\//.test(base)) throw new Error('it has another scheme');
    address = new pg.Client(connectionString);
  } catch (error) {
    throw new InputError(
      `The database URL cannot be used (${messageOf(error)}). ` +
        'Write postgres://user:password@host:5432/database, with any of :/?#@% in the password percent-encoded.',
    );
  }
  try {
    const sslnegotiation = query.get('sslnegotiation') === 'direct' ? 'direct' : undefined;
    const attempts = address.host.startsWith('/') ? [false] : tlsAttempts(query);
    return {
      place: `PostgreSQL at ${address.host}:${address.port}`,
      attempts: attempts.map((ssl) => ({ connectionString, ssl, ...(ssl && { sslnegotiation }) })),
    };
  } catch (error) {
    throw new InputError(`The database's TLS settings cannot be used: ${messageOf(error)}.`);
  }
}
