import { expect, it } from 'vitest';
import { KubeError } from '@/lib/kube/client';
import { connectionOf } from './connection';
import { watchedResources } from './resources';

const resources = watchedResources('portlight');
const heardAt = Date.parse('2026-03-02T09:30:00Z');
const dataAt = '2026-03-02T09:30:00.000Z';
const failed = (status) => ({ verb: 'list', error: new KubeError('no', { status }) });
const [connecting, connected] = ['connecting', 'connected'].map((state) => ({ state, problems: [] }));

/** The first watcher is in one state, and all others in another. */
const link = (first, others, more = {}) => ({
  server: 'https://api.example',
  watchers: resources.map((resource, index) => ({ resource, state: index === 0 ? first : others, heardAt })),
  ...more,
});

it('is connecting until every first list is in or has failed', () => {
  expect(connectionOf(link('behind', failed(403)), connecting)).toEqual(connecting);
  expect(connectionOf(link('current', 'current'), connecting)).toEqual(connected);
});

it('is degraded by one resource, which it names', () => {
  expect(connectionOf(link(failed(403), 'current'), connected)).toMatchObject({
    state: 'degraded',
    problems: [{ cause: 'forbidden', resource: 'nodes' }],
  });
});

it('is lost when nothing is current, and states a shared cause once', () => {
  expect(connectionOf(link(failed(429), failed(429)), connected)).toEqual({
    state: 'lost',
    dataAt,
    problems: [{ cause: 'throttled', message: expect.any(String) }],
  });
  expect(connectionOf(link(failed(403), failed(403)), connected).problems).toHaveLength(6);
});

it('stays lost, with the same age, until the last watch has caught up', () => {
  const lost = connectionOf(link('current', 'current', { outage: new KubeError('no') }), connected);
  const returning = link('behind', 'current');
  returning.watchers[1].heardAt += 60_000;
  expect([lost, connectionOf(returning, lost)]).toMatchObject([
    { state: 'lost', dataAt },
    { state: 'lost', dataAt },
  ]);
});
