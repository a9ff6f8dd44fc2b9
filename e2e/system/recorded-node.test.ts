import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '@/e2e/lab/tether';
import { assertEqualsSs, assertReadAll, assertScenario, SCENARIOS } from '@/e2e/node/expected';
import { readRecording } from '@/e2e/node/recording';
import { listeners } from '@/lib/agent/collectors/listeners';
import { Processes } from '@/lib/agent/processes/processes';
import { UnreadParts } from '@/lib/agent/unread';
import { catalog, read } from '@/lib/capture/captures.fixture';
import { diagnoseCluster } from '@/lib/diagnosis/diagnose';
import { isFault } from '@/lib/model/finding';
import { trimEvent } from '@/lib/objects/event';
import { joinNodeView } from '@/lib/objects/join';
import { trimNode } from '@/lib/objects/node';
import { trimPod } from '@/lib/objects/pod';
import { trimService } from '@/lib/objects/service';
import { trimTable } from '@/lib/objects/table';

const { scenarios, proc, journal } = readRecording();
const trimAll = (objects, trim) => objects.flatMap((object) => trim(object) ?? []);

/** `readAnew` replaces fields of the machine's table. */
function diagnose({ objects }, readAnew = {}) {
  const tables = trimAll(objects.sockettables, trimTable);
  const nodes = trimAll(objects.nodes, trimNode).map((node) => {
    const { name } = node;
    const here = (object) => object.node === name;
    const spec = { ...tables.find(here).spec, ...(name === 'worker' && readAnew) };
    const pods = trimAll(objects.pods, trimPod).filter(here);
    const events = trimAll(objects.events, trimEvent).filter(here);
    return joinNodeView({ name, node, sight: 'live', spec, pods, allPods: true, events, logErrors: [] }, catalog);
  });
  const facts = { nodes, services: trimAll(objects.services, trimService), pendingPods: [] };
  return { view: nodes.find(({ name }) => name === 'worker'), findings: diagnoseCluster('lab', facts, { catalog }) };
}

function layOutProc() {
  const { path: root, remove } = scratchFolder('proc');
  onTestFinished(remove);
  const place = (path) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  for (const [path, text] of Object.entries(proc.files)) writeFileSync(place(path), text);
  for (const [path, target] of Object.entries(proc.links)) symlinkSync(target, place(path));
  return root;
}

describe('the recording of a machine with systemd, cgroup v2 and a real kubelet', () => {
  test.each(Object.keys(SCENARIOS))('%s: every owner is named, and the faults are found', (name) => {
    const { view, findings } = diagnose(scenarios[name]);
    assertScenario(name, view, findings);
    assertReadAll(view);
    assertEqualsSs(view.listeners, scenarios[name].ss);
  });

  // Only this collector, as the others would probe and question the machine that runs the test.
  test('its /proc, as a pod sees it, gives the agent the same listeners and owners', async () => {
    const root = layOutProc();
    const processes = new Processes(root, (name) => catalog.identify({ name }) !== undefined);
    const collect = listeners({ root, catalog, processes, run: async () => '', signal: AbortSignal.timeout(60_000) });
    const unread = new UnreadParts();
    const found = await collect({ spec: { listeners: [] }, unread, running: new Set(), lacking: [] });

    const { view, findings } = diagnose(scenarios.healthy, { listeners: found });
    expect(unread.list()).toEqual([]);
    assertScenario('healthy', view, findings);
    assertEqualsSs(found, scenarios.healthy.ss);
  });

  const pasted = (text) => diagnoseCluster('lab', read(text).facts, { catalog }).filter(isFault);

  test('its pasted ss is quiet when it is healthy, and shows the split', () => {
    expect(pasted(scenarios.healthy.ss)).toEqual([]);
    expect(pasted(scenarios['split kube-proxy'].ss)).toMatchObject([
      { kind: 'duplicate-owner', component: 'kube-proxy' },
    ]);
  });

  test("containerd's journal is enough to blame localhost", () => {
    const faults = pasted(journal);
    expect(faults).toMatchObject([{ kind: 'bind-failure', cause: 'address-unavailable' }]);
    expect(faults[0].remedy).toContain('localhost');
  });
});
