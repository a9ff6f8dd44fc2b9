import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { startLab } from '@/e2e/lab/lab';
import { lacks } from '@/e2e/lab/needs';
import { nodeObject } from '@/e2e/lab/objects';
import { freePort } from '@/e2e/lab/ports';
import { run, startProgram } from '@/e2e/lab/program';
import { PORTLIGHT, ROOT } from '@/e2e/lab/root';
import { startStandInKubelet } from '@/e2e/lab/stand-in-kubelet';
import { tool } from '@/e2e/lab/tools';
import { waitFor } from '@/e2e/lab/wait';
import { portlight } from './command.fixture';

const IN_USE =
  'failed to start proxier healthz on 0.0.0.0:10256: listen tcp 0.0.0.0:10256: bind: address already in use';
const READ = {
  apiGroups: [''],
  resources: ['nodes', 'pods', 'pods/log', 'services', 'events'],
  verbs: ['get', 'list'],
};
const waiting = (reason, message) => ({
  containerStatuses: [
    { name: 'scan', image: '', imageID: '', ready: false, restartCount: 0, state: { waiting: { reason, message } } },
  ],
});

describe.skipIf(lacks('nodes', 'kubectl'))('a scan with pods', () => {
  let lab, plane, kubelet, healthyLog;

  async function scan(flags, kubeconfig = plane.kubeconfig) {
    const { code, stdout, stderr } = await portlight([
      'scan',
      '--kubeconfig',
      kubeconfig,
      '--yes',
      '-o',
      'json',
      ...flags,
    ]);
    const result = JSON.parse(stdout || 'null');
    return {
      code,
      stderr,
      ...result,
      reasons: Object.fromEntries(result?.unseen.map(({ node, reason }) => [node, reason]) ?? []),
    };
  }
  async function created() {
    const lists = ['/api/v1/pods', '/apis/batch/v1/jobs'].map((path) =>
      plane.api.get(`${path}?labelSelector=portlight.dev/scan`),
    );
    return (await Promise.all(lists)).flatMap(({ items }) => items.map(({ metadata }) => metadata.name));
  }
  const namespace = (name, labels) =>
    plane.api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } });
  const userWith = async (name, ...rules) => plane.writeKubeconfig(await plane.serviceAccount(name, rules));

  beforeAll(async () => {
    lab = await startLab({ crd: false });
    plane = lab.plane;
    kubelet = await startStandInKubelet(plane);
    const [healthy, faulty] = await Promise.all(
      ['healthy', 'faulty'].map((name) => lab.addNode(name, { labels: { real: 'yes' } })),
    );
    await Promise.all([
      healthy.startKubeProxy(),
      faulty
        .startStranger({ name: 'node-problem-detector', listen: [{ port: 10256, address: '127.0.0.1' }] })
        .then(() => faulty.startKubeProxy()),
    ]);
    for (const node of [healthy, faulty])
      await kubelet.serve(node.name, (pod) => node.run(pod.spec.containers[0].command));
    healthyLog = await healthy.run(['sh', '-c', (await portlight(['scan', '--print-script'])).stdout]);

    const others = {
      pull: () => waiting('ErrImagePull', 'no such host'),
      full: () => ({ phase: 'Failed', reason: 'OutOfpods', message: 'Node has no room' }),
      slow: () => waiting('ContainerCreating'),
      cut: () => healthyLog.slice(0, 900),
      'no-log': () => '',
      copy: () => healthyLog,
    };
    for (const name of [...Object.keys(others), 'silent', 'down', 'windows'])
      await plane.api.apply(
        nodeObject(name, '127.0.0.1', { labels: name === 'windows' ? { 'kubernetes.io/os': name } : {} }),
      );
    for (const [name, fate] of Object.entries(others))
      await kubelet.serve(name, fate, name === 'no-log' ? await freePort() : undefined);
    await plane.api.patch('/api/v1/nodes/down/status', {
      status: { conditions: [{ type: 'Ready', status: 'Unknown' }] },
    });
  });
  afterEach(async () => expect(await created()).toEqual([]));
  afterAll(async () => {
    await kubelet?.stop();
    await lab?.stop();
  });

  it('finds the fault, one node at a time, and saves what diagnose reads back without any secret', async () => {
    const container = { name: 'main', image: 'app', args: ['hunter2'], env: [{ name: 'PASSWORD', value: 'hunter2' }] };
    const metadata = { name: 'app', annotations: { note: 'hunter2' } };
    await plane.api.apply({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata,
      spec: { nodeName: 'healthy', hostNetwork: true, containers: [container] },
    });
    // The fault that it reports is over, as the sockets show.
    await plane.api.apply({
      ...{
        apiVersion: 'v1',
        kind: 'Event',
        metadata: { name: 'old' },
        involvedObject: { kind: 'Node', name: 'healthy' },
      },
      ...{
        reason: 'FailedToStartProxierHealthcheck',
        message: IN_USE,
        source: { component: 'kube-proxy' },
        lastTimestamp: '2020-01-01T00:00:00Z',
      },
    });
    const file = join(plane.folder, 'scan.json');
    const { code, nodes, findings, unseen } = await scan(['-l', 'real=yes', '--concurrency', '1', '--save', file]);
    expect([code, unseen, kubelet.mostAtOnce]).toEqual([1, [], 1]);
    expect(findings.map(({ node, kind }) => `${node} ${kind}`)).toEqual(['faulty port-conflict']);
    expect([nodes[1].pods.map(({ name }) => name), nodes[1].bindErrors.length]).toEqual([['app'], 1]);
    expect([...kubelet.seen.values()][0].metadata.ownerReferences[0].kind).toBe('Job');

    expect(JSON.parse((await portlight(['diagnose', file, '-o', 'json'])).stdout)).toMatchObject({ nodes, findings });
    expect(readFileSync(file, 'utf8')).not.toContain('hunter2');
  });

  it('gives each node that it could not see a cause and a way out', async () => {
    const { code, reasons, findings, nodes } = await scan(['-l', 'real!=yes', '--timeout', '4s']);
    expect([code, findings]).toEqual([3, []]);
    expect(reasons).toEqual({
      pull: expect.stringMatching(/cannot pull the image busybox.*no such host.*--image/),
      full: expect.stringMatching(/OutOfpods.*--ssh/),
      slow: expect.stringMatching(/ContainerCreating.*--timeout/),
      cut: expect.stringMatching(/cut short/),
      'no-log': expect.stringMatching(/log cannot be read.*refused.*--ssh/),
      silent: expect.stringMatching(/kubelet did not take up.*--ssh/),
      down: expect.stringMatching(/kubelet is down.*--ssh/),
      windows: expect.stringMatching(/Windows/),
    });
    expect(nodes.filter(({ sight }) => sight === 'capture').map(({ name }) => name)).toEqual(['copy']);
  });

  it('explains what refuses a pod, and needs no right to create Jobs', async () => {
    await namespace('strict', { 'pod-security.kubernetes.io/enforce': 'baseline' });
    await namespace('small');
    const [hard, used] = [{ pods: '0' }, { pods: '0' }];
    await plane.api.apply({
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { name: 'none', namespace: 'small' },
      spec: { hard },
      status: { hard, used },
    });
    const pods = (...verbs) => ({ apiGroups: [''], resources: ['pods'], verbs });
    const results = await Promise.all([
      ...['strict', 'small', 'absent'].map((name) => scan(['--node', 'copy', '-n', name])),
      scan(['--node', 'copy'], await userWith('keeper', READ, pods('create'))),
      scan(['--node', 'copy'], await userWith('no-jobs', READ, pods('create', 'delete'))),
    ]);
    expect(results.map(({ code, reasons }) => [code, reasons.copy])).toEqual([
      [3, expect.stringMatching(/^Pod Security in the namespace strict.*-n/)],
      [3, expect.stringMatching(/ResourceQuota.*exceeded quota/)],
      [3, expect.stringMatching(/no namespace absent/)],
      [3, expect.stringMatching(/^RBAC forbids you to delete pods/)],
      [0, undefined],
    ]);
  });

  it('creates nothing without consent, or on bad input', async () => {
    const before = kubelet.seen.size;
    const command = `${process.execPath} ${PORTLIGHT} scan --kubeconfig ${plane.kubeconfig} --node copy`;
    const [unasked, unknown, unwritable, declined] = await Promise.all([
      portlight(['scan', '--kubeconfig', plane.kubeconfig]),
      scan(['--node', 'typo']),
      scan(['--save', '/nonexistent/scan.json']),
      run('sh', ['-c', 'echo n | "$1" -qec "$2" /dev/null; echo "exit $?"', 'sh', tool('script'), command]),
    ]);
    expect([unasked.code, unknown.code, unwritable.code]).toEqual([2, 2, 2]);
    expect(unasked.stderr).toMatch(/creates 9 short-lived pods in the namespace default[^]*--yes/);
    expect(declined).toMatch(/Go ahead[^]*Nothing was created[^]*exit 2/);
    expect(kubelet.seen.size).toBe(before);
  });

  it.each(['SIGINT', 'SIGKILL'])('leaves nothing after %s to its whole process group', async (signal) => {
    const program = startProgram(process.execPath, [
      PORTLIGHT,
      'scan',
      '--kubeconfig',
      plane.kubeconfig,
      '--node',
      'slow,silent',
      '-y',
    ]);
    await program.until('two pods and their Job', async () => (await created()).length === 3);
    process.kill(-program.child.pid, signal);
    expect(await program.exited).toBe(signal === 'SIGINT' ? 130 : null);
    if (signal === 'SIGKILL') await waitFor('the cleanup', async () => (await created()).length === 0);
  });

  it("works as kubectl's plugin, and deletes only the expired pods of other scans", async () => {
    const leave = (name, expires) =>
      plane.api.apply({
        ...{ apiVersion: 'v1', kind: 'Pod', spec: { containers: [{ name: 'scan', image: 'busybox' }] } },
        metadata: {
          name,
          labels: { 'portlight.dev/scan': 'other' },
          annotations: { 'portlight.dev/expires': expires },
        },
      });
    const [, running] = await Promise.all([
      leave('expired', '2020-01-01T00:00:00Z'),
      leave('running', '2999-01-01T00:00:00Z'),
    ]);
    await run('ln', ['-s', join(ROOT, 'bin/kubectl-portlight.js'), join(plane.folder, 'kubectl-portlight')]);
    const kubectl = (...args) =>
      run('env', [
        `PATH=${plane.folder}:${process.env.PATH}`,
        `KUBECONFIG=${plane.writeKubeconfig({ token: 'wrong' })}`,
        tool('kubectl'),
        'portlight',
        ...args,
      ]);
    const flags = ['--context', 'lab', '--token', plane.adminToken, '--node', 'copy', '-y'];
    const [bare, impersonated] = await Promise.all([
      kubectl(...flags),
      kubectl(...flags, '--as', 'nobody', 'scan').catch((error) => error.stdout),
    ]);
    expect(bare).toContain('No faults in the scan of 1 node.');
    expect(impersonated).toContain('RBAC forbids you to create pods');
    expect(await created()).toEqual(['running']);
    await plane.api.delete(running);
  });
});
