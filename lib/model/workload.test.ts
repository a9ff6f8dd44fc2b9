import { expect, test } from 'vitest';
import { podSubject, workloadName } from './workload';

const bare = (name, node = 'ip-10-0-1-7.ec2.internal') => ({ namespace: 'apps', name, node });

test.each([
  ['exporter-ip-10-0-1-7.ec2.internal', 'exporter'],
  ['exporter-ip-10-0-1-7', 'exporter'],
  ['ip-10-0-1-7-exporter', 'exporter'],
  ['node-debugger-ip-10-0-1-7.ec2.internal-xkqzt', 'node-debugger'],
  ['probe-0042', 'probe'],
  ['s3-gateway-7f9c2', 's3-gateway'],
  ['k3s', 'k3s'],
  ['etcd-events', 'etcd-events'],
  ['ip-10-0-1-7', 'ip'],
])('a pod %s without an owner belongs to %s', (name, shared) => expect(workloadName(bare(name))).toBe(shared));

test("an owner's name is kept whole", () => {
  expect(workloadName({ ...bare('web-v2-x7k2p'), workload: { kind: 'DaemonSet', name: 'web-v2' } })).toBe('web-v2');
  expect(workloadName(bare('etcd-v3-n1', 'n1'))).toBe('etcd-v3');
});

test('the subject keeps the name of a pod without an owner, as released finding ids do', () => {
  expect([bare('probe-0042'), bare('etcd-n1', 'n1')].map(podSubject)).toEqual(['apps/probe-0042', 'apps/etcd']);
});
