import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { plainPage } from './page';

const projectFile = (name) => readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8');
const tokensOf = (css) => css.match(/--color-[\w-]+: [^;]+/g);

test("a page that stands alone has the app's colours and mark", async () => {
  const page = String(await plainPage('Sign in', ''));
  expect(tokensOf(page).length).toBeGreaterThan(0);
  expect(tokensOf(projectFile('app/globals.css'))).toEqual(expect.arrayContaining(tokensOf(page)));
  expect(page).toContain(projectFile('public/icon.svg').trim());
});
