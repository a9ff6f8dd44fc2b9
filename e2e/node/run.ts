import { parseArgs } from 'node:util';
import { demand } from '@/e2e/lab/needs';
import { run } from '@/e2e/lab/program';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';
import { checkHelm3, checkHelm4, checkNoRestart, installChart } from './chart';
import { checkKubeProxyIncidents } from './incidents';
import { addPeer, joinMachine } from './join';
import { findings, say } from './observe';
import { prepareRealNode, type RealNode } from './real-node';
import { writeRecording } from './recording';
import { checkUnit } from './unit';

const STATE =
  'ss -tulpne; journalctl -n 60 --no-pager | cut -c -300; tail -n 15 /var/log/pods/*/*/*.log | cut -c -400 || true';

async function explain(real: RealNode) {
  const { plane, machine } = real;
  const kubectl = [`--kubeconfig=${plane.kubeconfig}`, `--cache-dir=${plane.folder}/cache`];
  console.error(await run(tool('kubectl'), [...kubectl, 'get', 'nodes,pods,events', '--all-namespaces']));
  console.error(await machine.run(STATE).catch(() => machine.console?.output.slice(-6000)));
  console.error(JSON.stringify(await findings(real), null, 2));
}

const { record } = parseArgs({ options: { record: { type: 'boolean' } } }).values;
demand('nodes', 'kubectl', 'helm-3', 'helm-4', 'node-24', 'buildah', 'mmdebstrap', 'mke2fs', 'qemu', 'ssh');
if (process.arch !== 'x64')
  throw new Error("This test takes an x86-64 machine, since the guest runs the host's programs.");

const scratch = scratchFolder('node');
const real = await prepareRealNode(scratch.path);
try {
  say('booting the machine');
  await Promise.all([joinMachine(real), installChart(real, 3).then(() => addPeer(real))]);
  await checkHelm3(real);
  await checkHelm4(real);
  await checkKubeProxyIncidents(real);
  await checkNoRestart(real);
  await checkUnit(real);
  if (record) writeRecording(real.recording);
} catch (error) {
  await explain(real).catch(console.error);
  throw error;
} finally {
  await real.stop();
  await scratch.remove();
}
