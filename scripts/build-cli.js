import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

const common = {
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
};

/** KubeConfig imports the generated API client and a fetch for it, which the agent never calls but would keep in memory. */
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

await rm('dist', { recursive: true, force: true });
await build({ ...common, entryPoints: ['lib/cli/main.ts'], outdir: 'dist', packages: 'external' });
await build({
  ...common,
  entryPoints: ['lib/cli/agent-main.ts'],
  outdir: 'dist/agent',
  minify: true,
  plugins: [withoutGeneratedClient],
  banner: { js: "import{createRequire}from'node:module';const require=createRequire(import.meta.url);" },
});
