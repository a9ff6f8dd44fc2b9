import { expect, test } from 'vitest';
import { exportsOf } from './exports';
import { NO_FILTERS } from './filters';

test('exports carry the filters and the moment, under each route’s own names', () => {
  const links = exportsOf('prod', { ...NO_FILTERS, port: 'udp/53', state: 'faulty' }, '2026-03-02T09:30:00Z');
  const query = 'port=udp/53&state=faulty&include=unknown&at=2026-03-02T09:30:00Z';
  expect(links[0].href).toBe(`/api/v1/clusters/prod/ports?${query}&format=csv`);
  expect(links[3].href).toBe(
    '/api/v1/clusters/prod/findings?port=udp/53&state=all&cell=faulty&at=2026-03-02T09:30:00Z&format=json',
  );
});
