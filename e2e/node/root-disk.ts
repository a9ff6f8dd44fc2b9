import { copyFileSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { makeDebian } from '@/e2e/kubelet/base-images';
import { cachedFolder } from '@/e2e/lab/cache';
import { run } from '@/e2e/lab/program';
import { tool } from '@/e2e/lab/tools';

const PACKAGES = [
  ...['linux-image-cloud-amd64', 'systemd-sysv', 'udev', 'dbus', 'apparmor', 'openssh-server', 'procps'],
  ...['containerd', 'containernetworking-plugins', 'iproute2', 'iptables', 'nftables'],
  ...['systemd-resolved', 'chrony', 'rpcbind'],
];

const KEPT = ['vmlinuz', 'initrd.img', 'usr/bin/containerd', 'usr/bin/ctr'];

export const makeDisk = (folder: string, file: string, size: string) =>
  run(tool('mke2fs'), ['-q', '-t', 'ext4', '-O', '^has_journal', '-d', folder, file, size]);

/** A folder with `disk`, and copies of the guest's kernel, initrd and containerd. */
export function rootDisk() {
  const script = readFileSync(join(import.meta.dirname, 'guest.sh'), 'utf8');
  return cachedFolder('node-disk', PACKAGES + script, async (folder) => {
    const root = join(folder, 'root');
    await makeDebian(root, PACKAGES);
    await run('chroot', [root, 'sh', '-c', script]);
    for (const path of KEPT) copyFileSync(join(root, path), join(folder, basename(path)));
    await makeDisk(root, join(folder, 'disk'), '6G');
    await rm(root, { recursive: true });
  });
}
