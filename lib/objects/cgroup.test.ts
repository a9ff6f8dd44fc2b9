import { expect, it } from 'vitest';
import { parseCgroup } from './cgroup';

const podUid = '0b6f1c52-7a3e-4d19-9c44-5e2f8a71d603';
const escaped = podUid.replaceAll('-', '_');
const containerId = 'c4'.repeat(32);
const slice = `kubepods-burstable-pod${escaped}.slice`;

it.each([
  `/kubepods/besteffort/pod${podUid}/${containerId}`,
  `/kubepods/pod${podUid}/crio-${containerId}`,
  `/kubepods.slice/kubepods-burstable.slice/${slice}/cri-containerd-${containerId}.scope`,
  `/kubepods.slice/kubepods-pod${escaped}.slice/docker-${containerId}.scope`,
  `/kubepods.slice/${slice}/crio-${containerId}.scope/container`,
  `/../../pod${podUid}/${containerId}`,
  `/../../../kubepods-burstable.slice/${slice}/cri-containerd-${containerId}.scope`,
  `/system.slice/containerd.service/${slice}:cri-containerd:${containerId}`,
  `/docker/${'ab'.repeat(32)}/kubelet.slice/kubelet-${slice}/cri-containerd-${containerId}.scope`,
  `4:memory:/kubepods/burstable/pod${podUid}/${containerId}`,
])('finds the pod and container in %s', (path) => {
  expect(parseCgroup(path)).toEqual({ podUid, containerId });
});

it.each([
  [`/kubepods/burstable/pod${'9d'.repeat(16)}/${containerId}`, { podUid: '9d'.repeat(16), containerId }],
  [`/kubepods.slice/${slice}/crio-conmon-${containerId}.scope`, { podUid }],
  [`/../${containerId}`, { containerId }],
  [`/system.slice/docker-${containerId}.scope`, { containerId }],
  ['/system.slice/kubelet.service', { unit: 'kubelet.service' }],
  ['/../../../system.slice/system-getty.slice/getty@tty1.service', { unit: 'getty@tty1.service' }],
  ['/system.slice/systemd-udevd.service/udev', { unit: 'systemd-udevd.service' }],
  ['/podruntime.slice/podman.service', { unit: 'podman.service' }],
  ['/user.slice/user-1000.slice/session-4.scope', { unit: 'session-4.scope' }],
  ['/', {}],
  ['', {}],
])('reads %j', (path, facts) => {
  expect(parseCgroup(path)).toEqual(facts);
});
