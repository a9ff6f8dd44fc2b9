import { expect, test } from 'vitest';
import { tokenSignIn } from './token';

test("the sign-in page's command names the namespace of the release", async () => {
  const { pages } = tokenSignIn({ names: ['c'] }, undefined, { sessionTtl: 1000, namespace: 'ops' });
  expect(await (await pages.request('/sign-in')).text()).toContain('kubectl -n ops create token portlight-viewer');
});
