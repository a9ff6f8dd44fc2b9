import { expect, it } from 'vitest';
import { trimService } from './service';

const service = (spec) => trimService({ metadata: { name: 'dns' }, spec });

it('lists every port that a Service takes on nodes', () => {
  const spec = {
    ipFamilies: ['IPv4', 'IPv6'],
    externalIPs: ['192.0.2.7'],
    healthCheckNodePort: 31000,
    ports: [{ port: 53, nodePort: 30053, protocol: 'UDP' }],
  };
  expect(service(spec)).toEqual({
    namespace: 'default',
    name: 'dns',
    dualStack: true,
    ports: [
      { protocol: 'udp', port: 30053, via: 'node-port' },
      { protocol: 'tcp', port: 31000, via: 'health-check' },
      { protocol: 'udp', port: 53, via: 'external-ip', address: '192.0.2.7' },
    ],
  });
});

it('drops one that takes none', () => {
  expect(service({ ports: [{ port: 53, nodePort: 0 }] })).toBeUndefined();
});
