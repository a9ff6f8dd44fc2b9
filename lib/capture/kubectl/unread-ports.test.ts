import { expect, test } from 'vitest';
import { BASE, read, ssTable } from '@/lib/capture/captures.fixture';

const reasonsOf = (kind, spec) =>
  read({
    'n1.txt': ssTable(...BASE),
    'dump.json': JSON.stringify({ kind, metadata: { name: 'a' }, spec }),
  }).report.notUnderstood.map(({ file, reason }) => `${file} ${reason}`);

test.each([
  ['Service', { ports: [{ port: 80, nodePort: '3140O' }] }, 'nodePort is not a number'],
  ['Service', { healthCheckNodePort: 70000 }, 'healthCheckNodePort is not a number'],
  ['Service', { ports: [{ nodePort: 31400, protocol: 'HTTP' }] }, 'protocol is not TCP'],
  ['Pod', { containers: [{ ports: [{ containerPort: 80, hostPort: '80,0' }] }] }, 'hostPort is not a number'],
  ['Pod', { initContainers: [{ ports: [{ containerPort: 'http' }] }] }, 'containerPort is not a number'],
])('reports the %s port in %j', (kind, spec, fault) => {
  expect(reasonsOf(kind, spec)).toEqual([expect.stringContaining(`dump.json holds a ${kind} whose ${fault}`)]);
});

test('accepts quoted numbers, named targets and the absence of a port', () => {
  const ports = [
    { port: '80', targetPort: 'http', nodePort: 0 },
    { port: 53, protocol: 'UDP', nodePort: null },
  ];
  expect(reasonsOf('Service', { ports })).toEqual([]);
});
