import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { baseFlags, buildahWithBases, RUNTIME_IMAGE } from '@/e2e/kubelet/base-images';
import { lacks } from '@/e2e/lab/needs';
import { run } from '@/e2e/lab/program';
import { ROOT } from '@/e2e/lab/root';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';
import { version } from '@/package.json';
import { startRegistry } from './registry.fixture';

const SCRIPT = join(ROOT, 'scripts/release.sh');
const MB = 1e6;

test.skipIf(lacks('actionlint'))('the workflow passes actionlint', async () => {
  expect(await run(tool('actionlint'), [join(ROOT, '.github/workflows/release.yml')])).toBe('');
});

test('a tag must be the version of the package and the chart', async () => {
  await run(SCRIPT, ['check', `v${version}`]);
  await expect(run(SCRIPT, ['check', 'v0.0.1'])).rejects.toThrow(`package.json has version ${version}`);
});

describe.skipIf(lacks('root', 'buildah', 'mmdebstrap', 'node-24', 'helm', 'docker-registry', 'openssl'))(
  'a release to a registry',
  () => {
    let scratch, registry, buildah, prefix, baseSize;

    function inRelease(...command) {
      const path = `PATH=${dirname(tool('helm'))}:${process.env.PATH}`;
      const env = [...buildah.env, ...registry.env, path, `XDG_CACHE_HOME=${scratch.path}/cache`];
      return run(tool('unshare'), ['--mount', 'env', ...env, ...command]);
    }

    /** Gives what runs a command in the image, with no network but its own loopback. */
    async function containerOf(image) {
      const container = (await inRelease('buildah', 'from', '--quiet', image)).trim();
      const isolated = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
      return (...command) => inRelease(...isolated, 'buildah', 'run', container, '--', ...command);
    }

    /** An archive holds the layers unpacked. */
    const sizeOf = async (image) => statSync(await buildah.archive(image)).size;

    beforeAll(async () => {
      scratch = scratchFolder('release');
      [registry, buildah] = await Promise.all([startRegistry(scratch.path), buildahWithBases(scratch.path)]);
      baseSize = await sizeOf(`${RUNTIME_IMAGE}:latest`);
      prefix = `${registry.address}/example`;
      await inRelease(SCRIPT, 'images', prefix, '--pull-never', ...baseFlags());
      await inRelease(SCRIPT, 'index', prefix, 'amd64');
      await inRelease(SCRIPT, 'chart', prefix);
    }, 1_800_000);

    afterAll(async () => {
      await registry?.program.kill();
      await scratch.remove();
    }, 300_000);

    test.each([
      ['portlight-agent', 20],
      ['portlight', 100],
    ])('%s adds at most %i MB to its base, and runs the agent', async (name, limit) => {
      const image = `${prefix}/${name}:${version}`;
      const inImage = await containerOf(image);
      const added = (await sizeOf(`${image}-amd64`)) - baseSize;
      console.log(`${name} adds ${(added / MB).toFixed(1)} MB`);
      expect(added).toBeLessThan(limit * MB);
      const table = JSON.parse(await inImage('node', '/app/bin/portlight.js', 'agent', '--once'));
      expect(table).toMatchObject({ kind: 'SocketTable', spec: { agentVersion: version, listeners: [] } });
      await inImage('sh', '-ec', 'nft -v; iptables-nft -V; ip6tables-legacy -V; ip -V; ss -V; wg -v; perl -v');
    });

    test("the server's image serves every kind of page, though most of Next.js is gone from it", async () => {
      const inImage = await containerOf(`${prefix}/portlight:${version}`);
      const paths = [
        '/clusters/demo',
        '/clusters/demo/nodes/general-07',
        '/help/findings',
        '/api/v1/clusters',
        '/none',
      ];
      const visit = `
        const status = (path) => fetch('http://127.0.0.1:3000' + path).then((reply) => reply.status, () => 0);
        for (let tries = 0; (await status('/readyz')) !== 200 && tries < 600; tries++)
          await new Promise((resolve) => setTimeout(resolve, 200));
        console.log(JSON.stringify(await Promise.all(process.argv.slice(1).map(status))));`;
      const script = 'node /app/bin/portlight.js serve >&2 & node --input-type=module -e "$@"; kill $!';
      expect(JSON.parse(await inImage('sh', '-c', script, 'sh', visit, ...paths))).toEqual([200, 200, 200, 200, 404]);
    });

    test.each([
      ['its defaults', [], () => [`${prefix}/portlight-agent:${version}`, `${prefix}/portlight:${version}`]],
      ['image.tag', ['image.tag=v9'], () => [`${prefix}/portlight-agent:v9`, `${prefix}/portlight:v9`]],
      ['image.repository', ['image.repository=mirror/p'], () => [`mirror/p:${version}`, `mirror/p:${version}`]],
      [
        'image.digest',
        [`image.digest=sha256:${'a'.repeat(64)}`],
        () => Array(2).fill(`${prefix}/portlight@sha256:${'a'.repeat(64)}`),
      ],
    ])('the published chart names the right images with %s', async (_, values, expected) => {
      const flags = ['agent.apiServer=https://10.0.0.1', ...values].map((value) => `--set=${value}`);
      const chart = [`oci://${prefix}/charts/portlight`, `--version=${version}`];
      const manifest = await inRelease('helm', 'template', 'portlight', ...chart, ...flags);
      expect([...manifest.matchAll(/ image: "(.*)"/g)].map(([, image]) => image)).toEqual(expected());
    });
  },
);
