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

await rm('dist', { recursive: true, force: true });
await build({ ...common, entryPoints: ['lib/cli/main.ts'], outdir: 'dist', packages: 'external' });
await build({
  ...common,
  entryPoints: ['lib/cli/agent-main.ts'],
  outdir: 'dist/agent',
  minify: true,
  banner: { js: "import{createRequire}from'node:module';const require=createRequire(import.meta.url);" },
});
