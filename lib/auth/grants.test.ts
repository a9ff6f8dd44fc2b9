import { expect, test } from 'vitest';
import { createSignIn } from './auth';
import { accessBy, grantsOf, grantsTo } from './grants';

const grants = grantsOf({
  allowedGroup: ['sre'],
  viewerGroup: ['audit'],
  grant: ['viewer:prod-*:dev', 'editor:staging.eu:dev', 'editor:i*:cn=a:b,dc=c'],
});
const CLUSTERS = ['prod-1', 'preprod-1', 'staging.eu', 'staging-eu', 'import-1'];

test.each([
  [['sre'], 'editor editor editor editor editor'],
  [['audit'], 'viewer viewer viewer viewer viewer'],
  [['dev'], 'viewer - editor - -'],
  [['audit', 'dev'], 'viewer viewer editor viewer viewer'],
  [['cn=a:b,dc=c'], '- - - - -'],
])('%s has the roles %s', (groups, roles) => {
  const { roleIn } = accessBy(grantsTo(groups, grants), 'u');
  expect(CLUSTERS.map((name) => roleIn(name) ?? '-').join(' ')).toBe(roles);
});

test('a user in no group is refused', () => {
  expect(() => accessBy(grantsTo(['sales', ''], grants), 'u')).toThrow('u is in none of the groups');
});

const PROXY = { auth: 'proxy', trustedProxy: ['127.0.0.1'], proxyUserHeader: 'user', proxyGroupsHeader: 'groups' };

test.each([
  [{}, 'editor'],
  [{ allowedGroup: ['dev'] }, 'editor'],
  [{ viewerGroup: ['dev'] }, 'viewer'],
  [{ allowedGroup: ['sre'], viewerGroup: ['*'] }, 'viewer'],
])('behind a proxy, %j makes a developer a %s', async (flags, role) => {
  const request = {
    env: { incoming: { socket: { remoteAddress: '127.0.0.1' } } },
    req: { header: (name) => ({ user: 'u', groups: 'dev' })[name] },
  };
  expect((await createSignIn({ ...PROXY, ...flags }, {}).identify(request)).role).toBe(role);
});

test.each([
  [{ ...PROXY, grant: ['admin:prod:dev'] }, 'write ROLE:CLUSTER:GROUP'],
  [{ ...PROXY, grant: ['viewer:dev'] }, 'write ROLE:CLUSTER:GROUP'],
  [{ ...PROXY, rbacRoles: true }, '--rbac-roles applies only'],
  [{ auth: 'token', viewerGroup: ['dev'] }, '--viewer-group applies only'],
  [{ auth: 'none', grant: ['viewer:*:dev'] }, '--grant applies only'],
])('flags that would not do what they say are refused: %j', (flags, message) => {
  expect(() => createSignIn(flags, {})).toThrow(message);
});
