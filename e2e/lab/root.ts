import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
/** The built command, as users run it. */
export const PORTLIGHT = join(ROOT, 'bin/portlight.js');
