import { join } from 'node:path';
import { run } from '@/e2e/lab/program';
import { tool } from '@/e2e/lab/tools';

/** Writes server.crt and server.key for `localhost`, signed by a new CA. Gives the path of the CA's certificate. */
export async function writeCertificates(folder: string) {
  const create = (name: string, ...flags: string[]) =>
    run(tool('openssl'), [
      ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1'.split(' '),
      ...['-subj', `/CN=${name}`, '-keyout', join(folder, `${name}.key`), '-out', join(folder, `${name}.crt`)],
      ...flags,
    ]);
  await create('ca');
  const issuer = ['-CA', join(folder, 'ca.crt'), '-CAkey', join(folder, 'ca.key')];
  await create('server', ...issuer, '-addext', 'subjectAltName=DNS:localhost');
  return join(folder, 'ca.crt');
}
