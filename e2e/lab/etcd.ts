import { freePort, retryWhilePortTaken } from './ports';
import { startProgram } from './program';
import { tool } from './tools';

export function startEtcd(dataDir: string) {
  return retryWhilePortTaken(async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const program = startProgram(tool('etcd'), [
      `--data-dir=${dataDir}`,
      `--listen-client-urls=${url}`,
      `--advertise-client-urls=${url}`,
      '--listen-peer-urls=http://127.0.0.1:0',
      `--quota-backend-bytes=${8 * 2 ** 30}`,
      '--unsafe-no-fsync',
    ]);
    await program.untilOutput(/ready to serve client requests/);
    return { url, program };
  });
}
