import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildahWithBases, SANDBOX_IMAGE } from '@/e2e/kubelet/base-images';
import { startClusterWithoutKubelet } from '@/e2e/kubelet/cluster';
import { AGENT_IMAGE, buildAgentImage } from '@/e2e/kubelet/images';
import { kubernetesProgram } from '@/e2e/kubelet/kubelet';
import type { LabNode } from '@/e2e/lab/node';
import { ROOT } from '@/e2e/lab/root';
import { startServer } from '@/e2e/lab/serve';
import { tool } from '@/e2e/lab/tools';
import { Machine } from './machine';
import type { Recording } from './recording';
import { rootDisk } from './root-disk';

/** The guest's containerd does it here, outside the guest, where it takes seconds and not minutes. */
async function unpackImages(host: LabNode, folder: string, root: string) {
  const [programs, buildah] = await Promise.all([rootDisk(), buildahWithBases(folder)]);
  await buildAgentImage(buildah);
  const config = join(folder, 'containerd.toml');
  const disabled = ['io.containerd.grpc.v1.cri', 'io.containerd.internal.v1.opt'];
  writeFileSync(config, `version = 2\nroot = "${root}"\ndisabled_plugins = ${JSON.stringify(disabled)}`);
  const containerd = await host.start([join(programs, 'containerd'), `--config=${config}`]);
  await containerd.untilOutput(/successfully booted/);
  for (const image of [SANDBOX_IMAGE, AGENT_IMAGE])
    await host.run([join(programs, 'ctr'), '--namespace=k8s.io', 'images', 'import', await buildah.archive(image)]);
  await containerd.kill('SIGTERM');
}

/** A cluster with its dashboard, and the machine that is to join it, not yet booted. */
export async function prepareRealNode(folder: string) {
  const cluster = await startClusterWithoutKubelet();
  const packaged = ['bin', 'dist', 'deploy', 'package.json'].map((name) => [`portlight/${name}`, join(ROOT, name)]);
  const files = join(folder, 'files');
  const sources = {
    'bin/kubelet': kubernetesProgram('kubelet'),
    'bin/kube-proxy': tool('kube-proxy'),
    '1.17/kube-proxy': tool('kube-proxy-1.17'),
    'kubelet.conf': cluster.kubeletKubeconfig,
    'kube-proxy.conf': cluster.lab.kubeProxyKubeconfig,
    'stranger.mjs': join(ROOT, 'e2e/lab/stranger-program.js'),
    'read-proc.js': join(import.meta.dirname, 'read-proc.js'),
    ...Object.fromEntries(packaged),
  };
  for (const [name, source] of Object.entries<string>(sources))
    cpSync(source, join(files, name), { recursive: true, dereference: true });
  await unpackImages(cluster.node, folder, join(files, 'containerd'));
  const server = await startServer({ kubeconfig: cluster.plane.kubeconfig, flags: ['--silent-after', '90s'] });
  const recording: Recording = { scenarios: {} };
  const stop = () => Promise.all([server.stop(), cluster.stop()]);
  return { ...cluster, machine: new Machine(cluster.node, folder), files, server, recording, stop };
}

export type RealNode = Awaited<ReturnType<typeof prepareRealNode>>;
