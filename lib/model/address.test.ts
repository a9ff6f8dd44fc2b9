import { once } from 'node:events';
import { createServer } from 'node:net';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { addressesOverlap, isWildcard, normalizeAddress } from './address';

const SEEDED = { seed: 10256 };
const addresses = fc.oneof(fc.ipV4(), fc.ipV6(), fc.constantFrom('::', '0.0.0.0', '::1')).map(normalizeAddress);

it('gives every spelling of an address one form', () => {
  fc.assert(
    fc.property(fc.ipV4(), fc.ipV6(), (four, six) => {
      expect(normalizeAddress(`[::ffff:${four}]`)).toBe(four);
      expect(normalizeAddress(`[${six.toUpperCase()}]%eth0`)).toBe(normalizeAddress(normalizeAddress(six)));
    }),
    SEEDED,
  );
});

it('overlaps both ways, with itself and with the dual-stack wildcard, and otherwise only through a wildcard', () => {
  fc.assert(
    fc.property(addresses, addresses, (a, b) => {
      expect(addressesOverlap(a, b)).toBe(addressesOverlap(b, a));
      expect(addressesOverlap(a, a) && addressesOverlap(a, '::')).toBe(true);
      expect(addressesOverlap(a, '0.0.0.0')).toBe(a === '::' || !a.includes(':'));
      if (!isWildcard(a) && !isWildcard(b)) expect(addressesOverlap(a, b)).toBe(a === b);
    }),
    SEEDED,
  );
});

async function listen(host, port) {
  const server = createServer().listen({ host, port });
  return once(server, 'listening').then(
    () => ({ port: server.address().port, close: () => once(server.close(), 'close') }),
    ({ code }) => ({ code, close: async () => {} }),
  );
}

it.runIf(process.platform === 'linux')('agrees with the kernel on which binds block each other', async () => {
  const usable = [];
  for (const host of ['127.0.0.1', '127.0.0.2', '0.0.0.0', '::1', '::']) {
    const attempt = await listen(host, 0);
    if (attempt.port) usable.push(host);
    await attempt.close();
  }
  expect(usable).toContain('0.0.0.0');
  for (const [a, b] of usable.flatMap((a) => usable.map((b) => [a, b]))) {
    // A port that the widest bind was given is free on every address.
    const free = await listen(usable.at(-1), 0);
    await free.close();
    const first = await listen(a, free.port);
    const second = await listen(b, free.port);
    await Promise.all([first.close(), second.close()]);
    expect(second.code === 'EADDRINUSE', `${a} then ${b}`).toBe(addressesOverlap(a, b));
  }
});
