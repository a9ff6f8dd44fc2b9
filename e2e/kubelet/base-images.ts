import { cpSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { cachedFolder } from '@/e2e/lab/cache';
import { run } from '@/e2e/lab/program';
import { tool } from '@/e2e/lab/tools';
import { Buildah } from './buildah';

// These stand in for the Dockerfile's bases, so that the tests need no registry.
export const RUNTIME_IMAGE = 'localhost/runtime';
const BUILD_IMAGE = 'localhost/build';
export const SANDBOX_IMAGE = 'localhost/sandbox:latest';

const nodePrefix = () => dirname(dirname(realpathSync(tool('node-24'))));
const librariesOf = async (program: string) => (await run('ldd', [program])).match(/\/\S+(?= \()/g) ?? [];
const copy = (from: string, to: string) => cpSync(from, to, { dereference: true });

/** What Debian's slim images leave out. */
const SLIM = ['doc', 'info', 'locale', 'man'].map((name) => `--dpkgopt=path-exclude=/usr/share/${name}/*`);

/** Fills a folder with a slim Debian 12, and Node 24 in /usr/local as the official image has it. */
export async function makeDebian(root: string, packages: string[] = []) {
  const include = packages.map((name) => `--include=${name}`);
  const command = [tool('mmdebstrap'), '--quiet', '--variant=minbase', ...SLIM, ...include, 'bookworm', root];
  await run(tool('unshare'), ['--mount', ...command]);
  const node = join(nodePrefix(), 'bin/node');
  copy(node, join(root, 'usr/local/bin/node'));
  for (const library of await librariesOf(node))
    if (library.startsWith(nodePrefix())) copy(library, join(root, 'usr/local/lib', basename(library)));
}

const PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

async function buildBases(folder: string) {
  const buildah = new Buildah(folder);
  await buildah.fromScratch(RUNTIME_IMAGE, makeDebian, `ENV PATH=${PATH}`);
  await buildah.fromScratch(
    SANDBOX_IMAGE,
    async (root) => {
      copy('/bin/sleep', join(root, 'pause'));
      for (const library of await librariesOf('/bin/sleep')) copy(library, join(root, library));
    },
    'ENTRYPOINT ["/pause", "infinity"]',
  );
  await buildah.fromInstructions(
    BUILD_IMAGE,
    `FROM ${RUNTIME_IMAGE}`,
    'RUN apt-get update && apt-get install -y --no-install-recommends g++ make python3',
    `ENV PATH=/opt/node/bin:${PATH} NODE_EXTRA_CA_CERTS=/opt/certs/ca-certificates.crt`,
    'ENV npm_config_cache=/opt/npm-cache npm_config_prefer_offline=true',
    // Unoptimised, SQLite compiles in a fraction of the time.
    'ENV npm_config_nodedir=/opt/node npm_config_build_from_source=true CFLAGS=-O0 CXXFLAGS=-O0',
  );
  for (const name of ['contexts', 'run']) rmSync(join(folder, name), { recursive: true });
}

/** A store in `folder` that holds the three images. */
export async function buildahWithBases(folder: string) {
  return new Buildah(folder, await cachedFolder('base-images', readFileSync(import.meta.filename, 'utf8'), buildBases));
}

/** Makes a build of deploy/Dockerfile use them. It borrows npm, Node's headers, and this machine's certificates and npm cache. */
export function baseFlags() {
  const npmCache = join(homedir(), '.npm');
  mkdirSync(npmCache, { recursive: true });
  return [
    `--volume=${nodePrefix()}:/opt/node:ro`,
    '--volume=/etc/ssl/certs:/opt/certs:ro',
    `--volume=${npmCache}:/opt/npm-cache`,
    // conda's Node would look for it under its own prefix, and stop where the image's user may not look.
    '--env=OPENSSL_CONF=/dev/null',
    `--build-arg=BUILD_IMAGE=${BUILD_IMAGE}`,
    `--build-arg=RUNTIME_IMAGE=${RUNTIME_IMAGE}`,
  ];
}
