import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterExit } from '@/e2e/lab/tether';

const MOUNTS = '/sys/fs/cgroup';

/** Version 2 gives no controllers to the children of a cgroup that holds processes, as this process's does. */
export const hasCgroupV1 = () => existsSync(join(MOUNTS, 'memory'));

/**
 * A cgroup below this process's own, for a node to take as its root, so that kubelet changes none of the machine's.
 * It goes when this process ends. `mount` is a script for the node's mount namespace, and `enter` runs a command there.
 */
export function nodeCgroup(): { mount: string; enter: string[] } {
  const name = `portlight-${randomUUID().slice(0, 8)}`;
  const groups = [...readFileSync('/proc/self/cgroup', 'utf8').matchAll(/^\d+:(?:name=)?(.*?):(.*)$/gm)]
    .map(([, controller, own]) => ({ mount: join(MOUNTS, controller || 'unified'), own: own! }))
    .filter(({ mount }) => existsSync(mount))
    .map(({ mount, own }) => ({ mount, path: join(mount, own, name) }));
  afterExit('sleep 10; find "$@" -depth -type d -delete', ...groups.map(({ path }) => path));

  for (const { mount, path } of groups) {
    mkdirSync(path);
    if (!mount.endsWith('cpuset')) continue;
    // A new cpuset takes no process until it is filled.
    for (const file of ['cpuset.cpus', 'cpuset.mems'])
      writeFileSync(join(path, file), readFileSync(join(dirname(path), file)));
  }

  // Replaced, not covered, since runc would still find the machine's mounts underneath.
  const replacements = groups.map(
    ({ mount, path }) => `mount -n --bind '${path}' /run/held; umount -nl ${mount}; mount -n --move /run/held ${mount}`,
  );
  const moves = groups.map(({ mount }) => `echo $$ > ${mount}/cgroup.procs`);
  return {
    mount: ['mkdir /run/held', ...replacements].join('\n'),
    enter: ['sh', '-ec', [...moves, 'exec unshare --cgroup "$@"'].join('\n'), 'sh'],
  };
}
