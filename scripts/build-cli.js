import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { thirdPartyNotices } from './notices.js';

/** KubeConfig imports the generated API client and a fetch for it, which Portlight never calls but would keep in memory. */
const withoutGeneratedClient = {
  name: 'without-generated-client',
  setup(bundler) {
    bundler.onResolve({ filter: /^(node-fetch|\.\/gen\/index\.js)$/ }, ({ path, importer }) =>
      /client-node.dist.config\.js$/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'export let Headers, createConfiguration, ServerConfiguration;',
    }));
  },
};

/** An `import` of one of Node's modules evaluates all its lazy exports, such as the root certificates and WebSocket. */
const builtInsByRequire = {
  name: 'built-ins-by-require',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'required' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};

const { dependencies } = JSON.parse(await readFile('package.json', 'utf8'));

const common = {
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
  plugins: [withoutGeneratedClient],
  // These find files or native code relative to their own folders. Whatever is bundled is a devDependency.
  external: Object.keys(dependencies),
  banner: { js: "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);" },
};

await rm('dist', { recursive: true, force: true });
const entryPoints = {
  main: 'lib/cli/main.ts',
  worker: 'lib/workers/worker.ts',
  'scan-cleanup': 'lib/scan/cleanup-main.ts',
};
await build({ ...common, entryPoints, outdir: 'dist' });
await cp('lib/scan/script', 'dist/script', { recursive: true });
await build({
  ...common,
  entryPoints: ['lib/cli/agent-main.ts'],
  outdir: 'dist/agent',
  minify: true,
  plugins: [...common.plugins, builtInsByRequire],
});
await writeFile('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices());
