import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LabNode } from '@/e2e/lab/node';
import { run, type Program } from '@/e2e/lab/program';
import { tool } from '@/e2e/lab/tools';
import { waitFor } from '@/e2e/lab/wait';
import { makeDisk, rootDisk } from './root-disk';

/** Emulation is some ten times slower than the machine. */
export const PATIENCE_MS = 600_000;

/** `norandmaps` matters most: QEMU translates a library anew for each address that it is loaded at. */
const QUICKER_EMULATION = 'norandmaps mitigations=off cryptomgr.notests tsc=reliable init_on_alloc=0 nowatchdog';

/** Without the processor's help /dev/kvm may still open, as under PVM, but a stock kernel then never boots. */
function accelerators() {
  const kvm = /^flags.*\b(vmx|svm)\b/m.test(readFileSync('/proc/cpuinfo', 'utf8')) ? ['-accel', 'kvm'] : [];
  return [...kvm, '-accel', 'tcg'];
}

/**
 * A Debian machine under QEMU. QEMU runs on a lab node, so the guest can reach only what that node can: the lab's bridge.
 * The root disk is shared by all runs, and none changes it.
 */
export class Machine {
  console!: Program;

  constructor(
    private readonly host: LabNode,
    private readonly folder: string,
  ) {}

  /** The guest finds the folder `files` at /lab. */
  async boot(files: string) {
    const root = await rootDisk();
    const key = join(files, 'key');
    const disk = join(this.folder, 'lab-disk');
    await run(tool('ssh-keygen'), ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    await makeDisk(files, disk, '2G');
    this.console = await this.host.start([
      ...[tool('qemu'), ...accelerators(), '-cpu', 'Nehalem', '-m', '2G'],
      ...['-nodefaults', '-display', 'none', '-serial', 'stdio', '-no-reboot', '-device', 'virtio-rng'],
      ...['-kernel', join(root, 'vmlinuz'), '-initrd', join(root, 'initrd.img')],
      ...['-append', `root=/dev/vda rw console=ttyS0 loglevel=4 panic=-1 ${QUICKER_EMULATION}`],
      ...['-drive', `file=${join(root, 'disk')},format=raw,if=virtio,snapshot=on`],
      ...['-drive', `file=${disk},format=raw,if=virtio,snapshot=on`],
      ...['-nic', 'user,model=virtio,ipv6=off,hostfwd=tcp:127.0.0.1:22-:22'],
    ]);
    await waitFor('the machine to boot', () => this.console.untilOutput(/Reached target.*multi-user/), PATIENCE_MS);
    // Every command shares this connection, since a handshake takes seconds under emulation.
    const trust = ['-o', 'StrictHostKeyChecking=no', '-o', 'UserKnownHostsFile=/dev/null'];
    const master = await this.host.start(this.ssh('-M', '-N', '-i', key, ...trust, 'root@127.0.0.1'));
    await master.until('a connection to the machine', () => this.run('echo connected'));
  }

  /** Runs a script as root, and gives its stdout. Rejects if a command in it fails. */
  run(script: string) {
    return this.host.run(this.ssh('root@127.0.0.1', `set -e; ${script}`));
  }

  /** Gives the output of a command once it succeeds. It polls in the guest, and slowly, to leave the guest its processor. */
  until(command: string) {
    return this.run(`until ${command}; do [ $SECONDS -lt ${PATIENCE_MS / 1000} ]; sleep 2; done`);
  }

  write(path: string, text: string) {
    return this.run(`echo ${Buffer.from(text).toString('base64')} | base64 -d > /tmp/new; mv /tmp/new ${path}`);
  }

  private ssh(...args: string[]) {
    return [tool('ssh'), '-F', '/dev/null', '-S', '/run/ssh-master', '-o', 'BatchMode=yes', ...args];
  }
}
