import { expect, test } from 'vitest';
import { createSignIn } from './auth';

test("a server is not ready for sign-ins until the database has given it the sessions' key", async () => {
  let databaseIsUp = false;
  const secret = () => (databaseIsUp ? Promise.resolve('key') : Promise.reject(new Error('unreachable')));
  const signIn = createSignIn({ auth: 'token' }, { contexts: [{ name: 'c', client: {} }], secret });
  await new Promise(setImmediate);
  expect(signIn.ready()).toBe(false);
  databaseIsUp = true;
  await expect.poll(signIn.ready).toBe(true);
  databaseIsUp = false;
  expect(signIn.ready()).toBe(true);
});
