import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licences of all installed packages. Those that are bundled into `dist` and `.next` would otherwise ship without. */
export function thirdPartyNotices() {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const namesByText = new Map();
  for (const folder of Object.keys(packages).filter((path) => path && existsSync(path))) {
    const name = `${folder.split('node_modules/').at(-1)} ${packages[folder].version}`;
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (!entry.isFile() || !/^(licen[cs]e|notice|copying)/i.test(entry.name)) continue;
      const text = readFileSync(join(folder, entry.name), 'utf8').trim();
      namesByText.set(text, [...(namesByText.get(text) ?? []), name]);
    }
  }
  return Array.from(namesByText, ([text, names]) => `==== ${names.join(', ')}\n\n${text}\n`).join('\n');
}
