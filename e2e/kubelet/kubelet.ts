import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { LabNode } from '@/e2e/lab/node';
import type { Program } from '@/e2e/lab/program';
import { tool } from '@/e2e/lab/tools';
import { SANDBOX_IMAGE } from './base-images';
import { nodeCgroup } from './cgroups';

export const CNI_PLUGINS = '/usr/lib/cni';

/** kubelet and the controllers come in the API server's package. */
export const kubernetesProgram = (name: string) => join(dirname(tool('kube-apiserver')), name);

/** kubelet writes these unless it reads these values, so it is given files that hold them. */
const TUNABLES = {
  'vm/overcommit_memory': 1,
  'vm/panic_on_oom': 0,
  'kernel/panic': 10,
  'kernel/panic_on_oops': 1,
  'kernel/keys/root_maxkeys': 1_000_000,
  'kernel/keys/root_maxbytes': 25_000_000,
};

const ISOLATE = [
  'mount -n -t tmpfs tmpfs /var/lib',
  'mount -n -t tmpfs tmpfs /var/log',
  // Of /proc/sys, only the node's own network stays writable.
  'mount -n --bind /proc/sys /proc/sys',
  'mount -n --bind /proc/sys/net /proc/sys/net',
  'mount -n -o remount,bind,ro /proc/sys',
  ...Object.entries(TUNABLES).map(
    ([path, value], index) =>
      `echo ${value} > /run/tunable${index}; mount -n --bind /run/tunable${index} /proc/sys/${path}`,
  ),
];

const containerdConfig = (folder: string) => `
  version = 2
  root = "${folder}/containerd"
  disabled_plugins = ["io.containerd.internal.v1.opt"]
  [plugins."io.containerd.grpc.v1.cri"]
    sandbox_image = "${SANDBOX_IMAGE}"
    restrict_oom_score_adj = true
    cni = { bin_dir = "${CNI_PLUGINS}", conf_dir = "${folder}/cni" }`;

const POD_NETWORK = {
  cniVersion: '1.0.0',
  name: 'pods',
  plugins: [
    { type: 'bridge', isDefaultGateway: true, ipMasq: true, ipam: { type: 'host-local', subnet: '10.244.0.0/24' } },
  ],
};

const kubeletConfig = (folder: string) => ({
  apiVersion: 'kubelet.config.k8s.io/v1beta1',
  kind: 'KubeletConfiguration',
  containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock',
  volumePluginDir: join(folder, 'volume-plugins'),
  resolvConf: '',
  failSwapOn: false,
  oomScoreAdj: 0,
  makeIPTablesUtilChains: false,
  // The disk and the memory are the machine's, and their state is no business of this test.
  evictionHard: { 'memory.available': '0%' },
  imageGCHighThresholdPercent: 100,
});

/** Runs containerd and kubelet on a lab node, and no kube-proxy. */
export async function startKubelet(
  node: LabNode,
  { folder, kubeconfig, images, settings }: { folder: string; kubeconfig: string; images: string[]; settings?: object },
): Promise<Program> {
  function file(name: string, text: string) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return path;
  }

  const cgroup = nodeCgroup();
  await node.run(['sh', '-ec', [cgroup.mount, ...ISOLATE].join('\n')]);
  file('cni/pods.conflist', JSON.stringify(POD_NETWORK));

  const config = file('containerd.toml', containerdConfig(folder));
  const containerd = await node.start([...cgroup.enter, 'containerd', `--config=${config}`]);
  await containerd.untilOutput(/successfully booted/);
  for (const image of images) await node.run(['ctr', '--namespace=k8s.io', 'images', 'import', image]);

  return node.start([
    ...cgroup.enter,
    kubernetesProgram('kubelet'),
    `--config=${file('kubelet.json', JSON.stringify({ ...kubeletConfig(folder), ...settings }))}`,
    `--kubeconfig=${kubeconfig}`,
    `--root-dir=${folder}/kubelet`,
    `--node-ip=${node.address}`,
  ]);
}
