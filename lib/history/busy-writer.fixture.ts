// A process to be killed: it writes to the history in a folder without pause, and prints each acknowledgement.
import { writeSync } from 'node:fs';
import { LiveCluster } from './live-cluster.fixture';
import { openHistory } from './open';
import { newIncident, nodeRecord } from './records.fixture';

const acknowledge = (line: string) => writeSync(1, `${line}\n`);

writeSync(1, 'opening\n');
const history = await openHistory({ dataDir: process.argv[2], retentionMs: 3_600_000 });
const live = new LiveCluster().watch(history, Date.now());

async function writeChanges() {
  for (let pid = 1; ; pid++) {
    const nodes = Array.from({ length: 10 }, (_, index) => nodeRecord(`node-${index}`, { ports: { 80: pid } }));
    live.change(Date.now(), { nodes });
    await history.flush();
  }
}

async function writeIncidents() {
  for (;;) {
    const id = await history.incidents.create(newIncident('under fire'));
    acknowledge(`incident ${id}`);
    const note = await history.incidents.addNote(id, { text: 'noted' });
    acknowledge(`note ${id} ${note!.id}`);
  }
}

await Promise.all([writeChanges(), writeIncidents()]);
