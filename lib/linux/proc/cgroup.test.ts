import { expect, test } from 'vitest';
import { parseCgroup } from './cgroup';

const pod = '/kubepods/burstable/pod0a1b2c3d-0000-4000-8000-000000000001/abc';

test.each([
  ['0::/system.slice/ssh.service\n', '/system.slice/ssh.service'],
  ['4:cpu,cpuacct:/system.slice\n1:name=systemd:/system.slice/ssh.service\n0::/\n', '/system.slice/ssh.service'],
  [`3:rdma:/\n2:memory:${pod}\n0::/system.slice/containerd.service\n`, pod],
  ['0::/../../kubepods.slice:cri-containerd:abc\n', '/../../kubepods.slice:cri-containerd:abc'],
  ['0::/\n', undefined],
  ['nonsense', undefined],
])('%j', (text, path) => expect(parseCgroup(text)).toBe(path));
