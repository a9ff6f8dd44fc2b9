import { Socket } from 'node:net';
import type { PostgresPool } from 'kysely';
import pg from 'pg';
import { messageOf } from '@/lib/model/input-error';
import { errorCode } from './engine';

const CONNECT_TIMEOUT_MS = 5000;
const SILENCE_TIMEOUT_MS = 10_000;

/** SQLSTATEs for wrong credentials, database, schema or rights, or a table in the way. */
const WRONG_ACCESS = /^(28...|3D000|3F000|42501|42P07)$/;
const UNTRUSTED_CERTIFICATE = /^(UNABLE_TO_|CERT_|CRL_|INVALID_(CA|PURPOSE)$|ERR_TLS_CERT_)|SELF_SIGNED/;
const FAILED_HANDSHAKE = /^(ERR_SSL_|ERR_OSSL_|EPROTO$)/;
const NO_TLS = /does not support SSL/;
/** pg gives these no code, and PgBouncer gives all its errors 08P01, outages too. */
const WRONG_SETTING =
  /^SASL: |authentication failed|no such (database|user)|SSL required|login rejected|unsupported startup parameter|statement pooling/;

/** Whether only a change of settings helps, where waiting would end an outage. */
export const isMisconfigured = (error: unknown) =>
  [WRONG_ACCESS, UNTRUSTED_CERTIFICATE, FAILED_HANDSHAKE].some((codes) => codes.test(errorCode(error))) ||
  [NO_TLS, WRONG_SETTING].some((messages) => messages.test(messageOf(error)));

export const hasUntrustedCertificate = (error: unknown) => UNTRUSTED_CERTIFICATE.test(errorCode(error));

/** Closes itself when the server goes silent. pg's own query timeout would hand the dead connection to the next caller. */
function socketWithTimeout() {
  const socket = new Socket();
  return socket.setTimeout(SILENCE_TIMEOUT_MS, () => socket.destroy(new Error('it does not answer')));
}

function createPool(config: pg.ClientConfig) {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    ...config,
    fallback_application_name: 'portlight',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    idleTimeoutMillis: SILENCE_TIMEOUT_MS / 2,
    stream: socketWithTimeout,
    types,
  });
  // A broken connection also fails its query, which is where it is handled. Unheard, the event would end the process.
  return pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
}

/** Each new connection tries the first settings, and the second if the server refuses those, as `prefer` and `allow` ask. */
export function postgresPool(attempts: pg.ClientConfig[]): PostgresPool {
  const [first, second] = attempts.map(createPool) as [pg.Pool, pg.Pool?];
  return {
    async connect() {
      if (second?.idleCount && !first.idleCount) return second.connect();
      try {
        return await first.connect();
      } catch (refusal) {
        // Unlike libpq, never go on in plain text with a server whose certificate has failed the user's CA.
        if (!second || !isMisconfigured(refusal) || hasUntrustedCertificate(refusal)) throw refusal;
        return second.connect().catch((error: unknown) => {
          // Where the second try fails only for its use of TLS or the lack of it, the first has the real cause.
          const wrongTransport = /does not support SSL|SSL required|no encryption|SSL off/.test(messageOf(error));
          throw wrongTransport && !NO_TLS.test(messageOf(refusal)) ? refusal : error;
        });
      }
    },
    end: async () => void (await Promise.all([first.end(), second?.end()])),
  };
}
