import { expect, test } from 'vitest';
import { catalog } from '@/lib/diagnosis/node.fixture';
import { matrixColumns } from './matrix-columns';

const tcp = (port) => ({ protocol: 'tcp', port });
const row = { nodes: ['a'], cells: [22, 80, 9099, 10249, 10256].map((port) => ({ ...tcp(port), owners: [] })) };
const findings = (count, severity, port, state = 'open') => Array(count).fill({ severity, state, ports: [tcp(port)] });

test('columns go by their worst open fault, then by how many they have, then by number', () => {
  const all = [
    ...findings(5, 'warning', 80),
    ...findings(1, 'critical', 9099),
    ...findings(1, 'critical', 10249),
    ...findings(5, 'critical', 10249, 'silenced'),
    ...findings(2, 'critical', 10256),
  ];
  expect(matrixColumns([row], all, [], catalog).map(({ port }) => port)).toEqual([10256, 9099, 10249, 80, 22]);
});
