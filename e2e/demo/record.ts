import { writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { NAMESPACE } from '@/e2e/lab/control-plane';
import { startLab } from '@/e2e/lab/lab';
import { NAMED_PROGRAMS } from '@/e2e/lab/namespaces';
import { demand } from '@/e2e/lab/needs';
import { ROOT } from '@/e2e/lab/root';
import { waitFor } from '@/e2e/lab/wait';
import { kubernetesSource } from '@/lib/cluster/kubernetes-source';
import { KubeClient } from '@/lib/kube/client';
import type { Change } from '@/lib/model/change';
import { POOLS, startHealthyFleet } from './fleet';
import { unfoldIncidents } from './incidents';

const FILE = join(ROOT, 'demo/recording.json.gz');

/** The legacy pool stands for nodes with a kernel before 6.8, which does not tell who has a socket that is only bound. */
function asOnItsKernel(change: Change): Change {
  if (change.kind !== 'table' || !change.key.startsWith(POOLS.legacy.name) || !change.value || !('spec' in change.value)) return change;
  return { ...change, value: { ...change.value, spec: { ...change.value.spec, bound: undefined } } };
}

demand('nodes');
const lab = await startLab();
console.log('Starting the fleet');
const fleet = await startHealthyFleet(lab);

const startedAt = new Date();
const changes: ({ at: number } & Change)[] = [];
const states: string[] = [];
const client = new KubeClient({ kubeconfig: lab.plane.kubeconfig });
const source = kubernetesSource({ client, namespace: NAMESPACE, onError: console.error });
source.start({
  apply: (change) => changes.push({ at: Date.now(), ...asOnItsKernel(change) }),
  connection: ({ state }) => states.push(state),
  identify() {},
});
await waitFor('the first lists', () => states.includes('connected'));
console.log('Recording, for six minutes');
await unfoldIncidents(lab, fleet);
source.stop();
client.close();
const recording = { startedAt, endedAt: new Date(), changes };
await lab.stop();

if (states.includes('lost')) throw new Error('The connection was lost during the recording. Try a quieter machine.');
const text = JSON.stringify(recording).replaceAll(`"${NAMED_PROGRAMS}/`, '"/usr/bin/');
const leak = [ROOT, `${homedir()}/`, lab.plane.folder, `"${hostname()}"`].find((each) => text.includes(each));
if (leak) throw new Error(`The recording holds ${leak}, which belongs to this machine.`);
writeFileSync(FILE, gzipSync(text, { level: 9 }));
console.log(`Wrote ${changes.length} changes to ${FILE}`);
