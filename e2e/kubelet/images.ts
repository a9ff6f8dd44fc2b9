import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { run } from '@/e2e/lab/program';
import { ROOT } from '@/e2e/lab/root';
import { version } from '@/package.json';

/** The chart's default, as containerd spells it. */
export const IMAGE = `docker.io/library/portlight:${version}`;
export const SANDBOX_IMAGE = 'localhost/sandbox:latest';

/** Copies a program to /usr/local/bin, its own libraries beside it, and the system's to where they are. */
async function install(program: string, root: string, prefix: string) {
  const copy = (from: string, to: string) => cpSync(from, join(root, to), { dereference: true });
  copy(program, join('/usr/local/bin', program.slice(dirname(program).length)));
  for (const [library] of (await run('ldd', [program])).matchAll(/\/\S+(?= \()/g))
    copy(library, library.replace(prefix, '/usr/local'));
}

/**
 * Builds deploy/Dockerfile without pulling a base image, and gives the archives of it and of a pod sandbox.
 * Node 24 comes from conda-forge. The build stage borrows this machine's /usr, read-only, for its compiler.
 */
export async function buildImages(folder: string): Promise<string[]> {
  const storage = [`--root=${folder}/storage`, `--runroot=${folder}/run`];
  // In a mount namespace of its own, so that a failed build leaves nothing mounted.
  const buildah = (...args: string[]) => run('unshare', ['--mount', 'buildah', ...storage, ...args]);
  const build = (name: string, ...args: string[]) =>
    buildah('build', '--isolation=chroot', '--pull-never', `--tag=${name}`, ...args);

  async function fromScratch(name: string, fill: (root: string) => unknown, ...instructions: string[]) {
    const context = join(folder, name);
    mkdirSync(join(context, 'root'), { recursive: true });
    await fill(join(context, 'root'));
    writeFileSync(join(context, 'Dockerfile'), ['FROM scratch', 'COPY root /', ...instructions].join('\n'));
    await build(name, context);
  }

  const node = join(folder, 'node');
  await run('micromamba', ['create', '-qy', '-p', node, '--override-channels', '-c', 'conda-forge', 'nodejs=24']);
  await fromScratch(
    'sandbox',
    (root) => install('/bin/sleep', root, node),
    'ENTRYPOINT ["/usr/local/bin/sleep", "infinity"]',
  );
  await fromScratch('runtime', (root) => install(join(node, 'bin/node'), root, node), 'ENV PATH=/usr/local/bin');
  await fromScratch(
    'build',
    (root) => {
      for (const name of ['bin', 'lib', 'lib64']) symlinkSync(`usr/${name}`, join(root, name));
      mkdirSync(join(root, 'tmp'));
    },
    'ENV PATH=/opt/node/bin:/usr/bin HOME=/root NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt',
    // Unoptimised, SQLite compiles in a fraction of the time.
    'ENV npm_config_nodedir=/opt/node npm_config_build_from_source=true CFLAGS=-O0 CXXFLAGS=-O0',
  );

  const borrowed = ['/usr', '/etc/alternatives', '/etc/ssl'].map((path) => `--volume=${path}:${path}:ro`);
  await build(
    IMAGE,
    ...[...borrowed, `--volume=${node}:/opt/node:ro`],
    ...['--build-arg=BUILD_IMAGE=localhost/build', '--build-arg=RUNTIME_IMAGE=localhost/runtime'],
    ...[`--file=${ROOT}/deploy/Dockerfile`, ROOT],
  );

  const archives = [];
  for (const image of [SANDBOX_IMAGE, IMAGE]) {
    const archive = join(folder, `image-${archives.length}.tar`);
    await buildah('push', image, `docker-archive:${archive}:${image}`);
    archives.push(archive);
  }
  return archives;
}
