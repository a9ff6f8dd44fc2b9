import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LabNode } from './node';
import { run } from './program';
import { tool, unpackedLibraries } from './tools';

const PASSWD = 'root:*:0:0::/run:/bin/sh\nsshd:*:65533:65534::/run/sshd:/bin/false\nguest:*:1234:1234::/run:/bin/sh\n';
const PREPARE =
  'mkdir -p /run/sshd; printf %s "$1" > /run/passwd; mount -n --bind /run/passwd /etc/passwd; cp "$2" /run/keys; chmod 644 /run/keys';

/** Gives a PATH on which `ssh NODE` reaches a real sshd on that node, as root or `guest`. Any other host fails at once. */
export async function sshTo(nodes: LabNode[], parent: string): Promise<string> {
  const folder = join(parent, 'ssh');
  const key = join(folder, 'key');
  mkdirSync(folder);
  await run(tool('ssh-keygen'), ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const sshd = `env LD_LIBRARY_PATH=${unpackedLibraries('openssh-server')} ${tool('sshd')} -i -f /dev/null -h ${key} -o AuthorizedKeysFile=/run/keys -o StrictModes=no`;
  for (const node of nodes) await node.run(['sh', '-ec', PREPARE, 'sh', PASSWD, `${key}.pub`]);
  const config = [
    ...nodes.map(({ name, namespaces }) => `Host ${name}\nProxyCommand ${namespaces.enter.join(' ')} ${sshd}`),
    `Host *\nProxyCommand false\nIdentityFile ${key}\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null`,
  ];
  writeFileSync(join(folder, 'config'), `${config.join('\n')}\n`);
  writeFileSync(join(folder, 'ssh'), `#!/bin/sh\nexec ${tool('ssh')} -F ${folder}/config "$@"\n`, { mode: 0o755 });
  return `${folder}:${process.env.PATH}`;
}
