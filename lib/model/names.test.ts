import { expect, test } from 'vitest';
import { ownerName } from './names';

test.each([
  [{ name: 'node-problem-de', component: 'node-problem-detector' }, 'node-problem-detector'],
  [{ name: 'gunicorn', exe: '/usr/bin/python3.11' }, 'gunicorn'],
  [{ name: 'MainThread', exe: '/usr/local/bin/node' }, 'node'],
  [{ name: 'MainThread', exe: '/usr/bin/node (deleted)' }, 'node'],
  [{ name: 'MainThread' }, 'MainThread'],
])('the owner %j is called %s', (owner, name) => {
  expect(ownerName({ pid: 7, ...owner })).toBe(name);
});
