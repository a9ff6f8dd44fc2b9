import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '@/e2e/lab/program';
import { tool } from '@/e2e/lab/tools';

/** buildah with a store of its own in a folder. It pulls nothing, but can read the images of another such folder. */
export class Buildah {
  /** What makes any buildah use this store. */
  readonly env: string[];

  constructor(
    readonly folder: string,
    inherited?: string,
  ) {
    const config = join(folder, 'storage.conf');
    const stores = JSON.stringify(inherited ? [join(inherited, 'storage')] : []);
    const storage = `driver = "overlay"\ngraphroot = "${folder}/storage"\nrunroot = "${folder}/run"`;
    writeFileSync(config, `[storage]\n${storage}\n[storage.options]\nadditionalimagestores = ${stores}\n`);
    this.env = [`CONTAINERS_STORAGE_CONF=${config}`, 'BUILDAH_ISOLATION=chroot'];
  }

  /** In a mount namespace of its own, so that a failed build leaves nothing mounted. */
  run(...args: string[]) {
    return run(tool('unshare'), ['--mount', 'env', ...this.env, tool('buildah'), ...args]);
  }

  build(name: string, ...args: string[]) {
    // `npm ci` opens more files than buildah allows by default.
    return this.run('build', '--pull-never', '--ulimit=nofile=16384:16384', `--tag=${name}`, ...args);
  }

  fromInstructions(name: string, ...instructions: string[]) {
    const context = this.contextOf(name);
    writeFileSync(join(context, 'Dockerfile'), instructions.join('\n'));
    return this.build(name, context);
  }

  /** `fill` is given an empty folder, which becomes the image's root. */
  async fromScratch(name: string, fill: (root: string) => unknown, ...instructions: string[]) {
    const root = join(this.contextOf(name), 'root');
    mkdirSync(root);
    await fill(root);
    await this.fromInstructions(name, 'FROM scratch', 'COPY root /', ...instructions);
  }

  /** Gives the path of an archive that `ctr images import` takes. */
  async archive(image: string, folder = this.folder) {
    const path = join(folder, `${image.replace(/\W/g, '-')}.tar`);
    await this.run('push', image, `docker-archive:${path}:${image}`);
    return path;
  }

  private contextOf(name: string) {
    const context = join(this.folder, 'contexts', name.replace(/\W/g, '-'));
    mkdirSync(context, { recursive: true });
    return context;
  }
}
