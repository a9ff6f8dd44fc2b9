import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { demand } from '@/e2e/lab/needs';
import { run } from '@/e2e/lab/program';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';
import { buildahWithBases, SANDBOX_IMAGE } from './base-images';
import { hasCgroupV1 } from './cgroups';
import { checkChart } from './checks';
import { startCluster, type Cluster } from './cluster';
import { buildImage, IMAGE } from './images';
import { CNI_PLUGINS } from './kubelet';
import { checkScan } from './scan-checks';
import { startBareCluster } from './scan-cluster';

// These are not installed unasked, because containerd's package starts a service.
const PROGRAMS = ['containerd', 'ctr', 'runc'];
const PACKAGES = 'containerd runc containernetworking-plugins';

function checkMachine() {
  demand('nodes', 'helm', 'kubectl', 'busybox', 'sshd', 'ssh');
  if (!hasCgroupV1()) throw new Error('This test takes cgroup v1. Boot a VM with systemd.unified_cgroup_hierarchy=0.');
  const missing = PROGRAMS.filter((program) => spawnSync(program, ['--version']).error);
  if (!existsSync(CNI_PLUGINS)) missing.push(CNI_PLUGINS);
  if (missing.length > 0) throw new Error(`Missing: ${missing.join(', ')}. Run \`apt-get install ${PACKAGES}\`.`);
}

async function explain({ plane, node, kubelet }: Cluster) {
  const kubectl = [`--kubeconfig=${plane.kubeconfig}`, `--cache-dir=${plane.folder}/cache`];
  console.error(kubelet.output.slice(-6000));
  console.error(await run(tool('kubectl'), [...kubectl, 'get', 'pods,events', '--all-namespaces']));
  console.error(await node.run(['sh', '-c', 'tail -n 20 /var/log/pods/*/*/*.log || true']));
}

async function checked<Started extends Cluster>(cluster: Started, check: (cluster: Started) => Promise<void>) {
  try {
    await check(cluster);
  } catch (error) {
    await explain(cluster);
    throw error;
  } finally {
    await cluster.stop();
  }
}

checkMachine();
// `npm run test:kubelet -- scan` runs that part alone.
const [only] = process.argv.slice(2);
const scratch = scratchFolder('kubelet');
const buildah = await buildahWithBases(scratch.path);
if (only !== 'chart') {
  console.log('Scanning a cluster that has nothing of Portlight’s.');
  await checked(await startBareCluster(join(scratch.path, 'scan'), buildah), checkScan);
}
if (only !== 'scan') {
  console.log('Building the image, which takes a few minutes.');
  await buildImage(buildah);
  const images = [await buildah.archive(SANDBOX_IMAGE), await buildah.archive(IMAGE)];
  console.log('Starting the cluster.');
  await checked(await startCluster(scratch.path, images), checkChart);
}
await scratch.remove();
