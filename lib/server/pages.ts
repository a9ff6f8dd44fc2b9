import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { serveStatic } from '@hono/node-server/serve-static';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import type { Env } from '@/lib/api/route';
import { InputError } from '@/lib/model/input-error';
import { pageUnder } from './page-under-base-path';

/** The screens, from the Next.js build in the package's folder. */
export async function loadPages(packageRoot: string, basePath = ''): Promise<Hono<Env>> {
  const build = join(packageRoot, '.next');
  if (!existsSync(join(build, 'BUILD_ID'))) {
    throw new InputError(`The screens are not built. Run \`npm run build\` in ${packageRoot}.`);
  }
  // The pages are rendered in this process, and read the base path from here.
  Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: '1', PORTLIGHT_BASE_PATH: basePath });
  const { default: next } = await import('next');
  const app = next({ dir: packageRoot, dev: false, quiet: true });
  // Next.js announces its configuration on stdout, where every line must be a log record.
  const { log } = console;
  console.log = () => undefined;
  await app.prepare().finally(() => (console.log = log));
  const handle = app.getRequestHandler();

  const assets = serveStatic({
    root: join(build, 'static'),
    rewriteRequestPath: (path) => path.replace('/_next/static', ''),
    precompressed: true,
    onFound: (_, c) => c.header('Cache-Control', 'public, max-age=31536000, immutable'),
  });
  const pages = new Hono<Env>();
  if (basePath) {
    const page = pageUnder(basePath, handle);
    // Turbopack's runtime is the one script that names the folder of the others.
    pages.get('/_next/static/chunks/:runtime{turbopack-[^/]+}', compress(), page);
    return pages.get('/_next/static/*', assets).get('*', compress(), page);
  }
  return pages.get('/_next/static/*', assets).get('*', async (c) => {
    await handle(c.env.incoming, c.env.outgoing);
    return RESPONSE_ALREADY_SENT;
  });
}
