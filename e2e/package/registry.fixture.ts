import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, retryWhilePortTaken } from '@/e2e/lab/ports';
import { run, startProgram } from '@/e2e/lab/program';
import { tool } from '@/e2e/lab/tools';

/** An image registry on loopback. It speaks TLS, so that the release's commands run with the flags of a real release. */
export async function startRegistry(folder) {
  const [certificate, key, config] = ['registry.crt', 'registry.key', 'registry.yaml'].map((name) =>
    join(folder, name),
  );
  await run(tool('openssl'), [
    ...['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', certificate],
    ...['-subj', '/CN=registry', '-addext', 'subjectAltName=IP:127.0.0.1'],
  ]);
  return retryWhilePortTaken(async () => {
    const address = `127.0.0.1:${await freePort()}`;
    const storage = { filesystem: { rootdirectory: join(folder, 'registry') } };
    writeFileSync(
      config,
      JSON.stringify({ version: 0.1, storage, http: { addr: address, tls: { certificate, key } } }),
    );
    const program = startProgram(tool('docker-registry'), ['serve', config]);
    await program.untilOutput(/listening on/);
    return { address, program, env: [`SSL_CERT_FILE=${certificate}`] };
  });
}
