import assert from 'node:assert/strict';
import { NODE } from '@/e2e/kubelet/cluster';
import { nodePortService } from '@/e2e/lab/objects';
import { waitFor } from '@/e2e/lab/wait';
import { PATIENCE_MS } from './machine';
import { say } from './observe';
import { confinedAgentPod, hostPortPod, kubeProxyPod, listenerPod, NODE_PORT } from './pods';
import type { RealNode } from './real-node';

export const KUBE_PROXY_MANIFEST = '/etc/kubernetes/manifests/kube-proxy.json';

/** Boots the machine and joins it, with a static pod, ordinary pods and a tunnel. */
export async function joinMachine({ plane, machine, files }: RealNode) {
  await machine.boot(files);
  const facts = await machine.run('stat -fc %T /sys/fs/cgroup; cat /proc/$(pidof -s chronyd)/attr/current');
  assert.equal(facts, 'cgroup2fs\n/usr/sbin/chronyd (enforce)\n');
  say(
    `ok: it booted under ${(await machine.run('systemd-detect-virt')).trim()}, with cgroup v2 and AppArmor enforcing`,
  );

  await machine.write(KUBE_PROXY_MANIFEST, JSON.stringify(kubeProxyPod()));
  await machine.run('ip link add tunnel up type vxlan id 1 dstport 8472; systemctl start kubelet');
  const { status } = await waitFor('kubelet to register', () => plane.api.get(`/api/v1/nodes/${NODE}`), PATIENCE_MS);
  const { kubeletVersion, containerRuntimeVersion, kernelVersion } = (status as { nodeInfo: Record<string, string> })
    .nodeInfo;
  say(`ok: it joined, with kubelet ${kubeletVersion}, ${containerRuntimeVersion} and Linux ${kernelVersion}`);

  const service = nodePortService('default', 'web', NODE_PORT);
  await plane.api.apply({ ...service, spec: { ...(service.spec as object), selector: { app: 'web' } } });
  for (const pod of [listenerPod, hostPortPod, confinedAgentPod]) await plane.api.apply(pod);
}

/** A healthy node in the same pool, against which a component can be missing. Its kubelet is a stand-in. */
export async function addPeer({ lab }: RealNode) {
  const peer = await lab.addNode('peer');
  await peer.startStranger({ name: 'kubelet', listen: [{ port: 10250 }, { address: '127.0.0.1', port: 10248 }] });
  await peer.startKubeProxy();
  await peer.startAgent(['--interval', '5s', '--heartbeat', '10s']);
}
