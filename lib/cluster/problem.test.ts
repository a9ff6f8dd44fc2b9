import { expect, it } from 'vitest';
import { KubeError } from '@/lib/kube/client';
import { problemOf } from './problem';
import { watchedResources } from './resources';

const server = 'https://api.example:6443';

it.each([
  [{ code: 'ECONNREFUSED' }, 'unreachable', /api\.example:6443 refuses connections/],
  [{ code: 'ENOTFOUND' }, 'unreachable', /does not resolve\. Check DNS/],
  [{ code: 'ETIMEDOUT' }, 'unreachable', /does not answer/],
  [{ code: 'EHOSTUNREACH' }, 'unreachable', /no route/],
  [{ code: 'CERT_HAS_EXPIRED' }, 'unreachable', /^TLS .* failed: the detail\. Check .*certificate authority/],
  [{ code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' }, 'unreachable', /^TLS/],
  [{}, 'unreachable', /cannot be read: the detail/],
  [{ code: 'ERR_SSL_SSLV3_ALERT_CERTIFICATE_EXPIRED' }, 'credentials', /client certificate/],
  [{ code: 'CREDENTIALS' }, 'credentials', /^the detail\. .*credential plugin/],
  [{ status: 401 }, 'credentials', /expired/],
  [{ status: 429 }, 'throttled', /throttling/],
  [{ status: 503 }, 'error', /answered 503: the detail\./],
])('explains %j', (details, cause, message) => {
  expect(problemOf(new KubeError('the detail.', details), server)).toEqual({
    cause,
    message: expect.stringMatching(message),
  });
});

it('blames a missing CRD only for SocketTables', () => {
  const error = new KubeError('not found', { status: 404 });
  const tables = watchedResources('ops').find(({ name }) => name === 'sockettables');
  expect(problemOf(error, server, { ...tables, verb: 'list' })).toMatchObject({
    cause: 'missing-crd',
    message: expect.stringContaining('helm install portlight deploy/chart -n ops '),
  });
  expect(problemOf(error, server, { verb: 'list', name: 'pods' })).toMatchObject({
    cause: 'error',
    resource: 'pods',
    message: expect.stringMatching(/^Cannot list pods\./),
  });
});
