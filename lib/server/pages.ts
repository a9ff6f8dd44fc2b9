import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { InputError } from '@/lib/model/input-error';

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** The screens, from the Next.js build in the package's folder. */
export async function loadPages(packageRoot: string): Promise<PageHandler> {
  if (!existsSync(join(packageRoot, '.next', 'BUILD_ID'))) {
    throw new InputError(`The screens are not built. Run \`npm run build\` in ${packageRoot}.`);
  }
  process.env.NEXT_TELEMETRY_DISABLED = '1';
  const { default: next } = await import('next');
  const app = next({ dir: packageRoot, dev: false, quiet: true });
  // Next.js announces its configuration on stdout, where every line must be a log record.
  const { log } = console;
  console.log = () => undefined;
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}
