import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { NODE_API_SERVER } from '@/e2e/lab/bridge';
import { startLab } from '@/e2e/lab/lab';
import { lacks } from '@/e2e/lab/needs';
import { AGENT_RULES } from '@/e2e/lab/node';
import { tool } from '@/e2e/lab/tools';
import { waitFor } from '@/e2e/lab/wait';
import { published, startPerl } from './agent.fixture';

const kubelet = { name: 'system:node:own-credential', token: 'kubelet-token', groups: ['system:nodes'] };
const hasPort = (port) => (spec) => spec.listeners.some((listener) => listener.port === port);
const holderPid = (identity) => Number(identity.split('-')[1]);

describe.skipIf(lacks('nodes'))('publishing', () => {
  let lab;
  beforeAll(async () => {
    lab = await startLab({ users: [kubelet], flags: ['--enable-admission-plugins=NodeRestriction'] });
  });
  afterEach(() => lab.removeNodes());
  afterAll(() => lab?.stop());

  async function running(name) {
    const node = await lab.addNode(name);
    const agent = await node.startAgent();
    await agent.untilOutput(/"publishing"/);
    return { node, agent, ...published(lab, node) };
  }

  test('an idle node writes one table, whatever its workers, resolver and health replies do', async () => {
    const node = await lab.addNode('idle');
    await node.startKubeProxy();
    await startPerl(node, `$s = listener(80); fork or do { while (1) { fork or do { sleep 1; exit }; wait } }`);
    const agent = await node.startAgent();
    const { table, lease, heartbeats, until } = published(lab, node);
    const first = await until(
      'healthy probes',
      ({ probes }) => probes.filter(({ status }) => status === 200).length === 3,
    );
    await startPerl(
      node,
      `fork or do { while (1) { $u = IO::Socket::INET->new(Proto => 'udp', LocalAddr => '0.0.0.0'); sleep 2 } }`,
    );

    await heartbeats(7);
    expect((await table()).metadata.resourceVersion).toBe(first.metadata.resourceVersion);
    expect(agent.output.match(/table written/g)).toHaveLength(first.metadata.generation);
    expect(first.metadata.managedFields[0].fieldsV1['f:spec']).toEqual({});
    for (const { metadata } of [first, await lease()]) {
      expect(metadata.ownerReferences).toMatchObject([{ kind: 'Node', uid: node.object.metadata.uid }]);
    }
    expect(await agent.kill('SIGTERM')).toBe(0);
    expect(
      agent.output
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).msg)
        .at(-1),
    ).toBe('stopping');
  });

  test('what was deleted or edited is restored, and follows a Node that is replaced', async () => {
    const { node, agent, tablePath, leasePath, table, lease, until, heartbeats } = await running('restored');
    const { api } = lab.plane;
    await Promise.all([api.delete(tablePath), api.delete(leasePath)]);
    await heartbeats(1);
    await api.patch(tablePath, { spec: { listeners: 'edited' } });
    await until('the repair', ({ listeners }) => Array.isArray(listeners));

    await api.delete(node.object);
    await agent.untilOutput(/the Node was deleted/);
    await api.delete(tablePath);
    // Another agent's heartbeats measure the time in which this one would have written.
    await (await running('restored-clock')).heartbeats(2);
    await expect(table()).rejects.toMatchObject({ status: 404 });

    const { uid } = (await api.apply({ apiVersion: 'v1', kind: 'Node', metadata: { name: node.name } })).metadata;
    await until('the new owner', (_, { metadata }) => metadata.ownerReferences[0].uid === uid);
    await waitFor("the Lease's new owner", async () => (await lease()).metadata.ownerReferences[0].uid === uid);
  });

  test('a table without a Node is published, and adopted when the Node registers', async () => {
    const node = await lab.addNode('early');
    await lab.plane.api.delete(node.object);
    await node.startAgent();
    const { until } = published(lab, node);
    expect((await until('the table', () => true)).metadata.ownerReferences ?? []).toEqual([]);
    await lab.plane.api.apply({ apiVersion: 'v1', kind: 'Node', metadata: { name: node.name } });
    await until('an owner', (_, { metadata }) => metadata.ownerReferences.length === 1);
  });

  test('a refused write or a hung scan stops the Lease', async () => {
    const [refused, hung, clock] = [await running('refused'), await running('hung'), await running('clock')];
    const [tables, ...others] = AGENT_RULES;
    await refused.node.agentAccount.grant([{ ...tables, verbs: ['get'] }, ...others]);
    await refused.node.startStranger({ name: 'news', listen: [{ port: 7000 }] });
    await refused.agent.untilOutput(/cannot publish/);
    // Opening a pipe that has no writer blocks, as a read from a dead disk does.
    await hung.node.run(['sh', '-c', 'mkfifo /run/pipe && mount -n --bind /run/pipe /etc/hosts']);
    await hung.agent.untilOutput(/A scan has run for over/);

    const renewTimes = () => Promise.all([refused, hung].map(async ({ lease }) => (await lease()).spec.renewTime));
    const before = await renewTimes();
    await clock.heartbeats(3);
    expect(await renewTimes()).toEqual(before);

    await refused.node.agentAccount.grant(AGENT_RULES);
    await refused.until('the news', hasPort(7000));
    await refused.heartbeats(1);
    await hung.agent.kill('SIGTERM');
    expect(hung.agent.output).toContain('"stopping"');
  });

  test('a second agent stands by, and takes over from one that is frozen or dead', async () => {
    const { node, agent: first, lease, until, heartbeats } = await running('twice');
    const untilHeldBy = ({ pid }) =>
      waitFor('a takeover', async () => holderPid((await lease()).spec.holderIdentity) === pid);
    const second = await node.startAgent();
    await second.untilOutput(/standing by/);
    await node.startStranger({ name: 'news', listen: [{ port: 7000 }] });
    await until('the news', hasPort(7000));
    expect(new Set((await heartbeats(3)).map(holderPid))).toEqual(new Set([first.pid]));
    expect(second.output).not.toContain('table written');

    await first.signal('SIGSTOP');
    await untilHeldBy(second);
    // nsenter stops when its child does, and continues it in turn.
    first.child.kill('SIGCONT');
    await first.untilOutput(/standing by/);
    await second.kill();
    await untilHeldBy(first);
  });

  test("a restarted agent does not wait for its predecessor's Lease, and rewrites nothing", async () => {
    const node = await lab.addNode('restarted');
    const { table } = published(lab, node);
    const versions = [];
    for (let run = 0; run < 2; run++) {
      const agent = await node.startAgent(['--heartbeat', '1h']);
      await agent.untilOutput(/"publishing"/);
      versions.push((await table()).metadata.resourceVersion);
      await agent.kill();
    }
    expect(versions[1]).toBe(versions[0]);
  });

  test("with kubelet's credential, which may write no Lease here, the table carries the heartbeat", async () => {
    const node = await lab.addNode('own-credential');
    const rbac = 'rbac.authorization.k8s.io';
    await lab.plane.api.apply({
      apiVersion: `${rbac}/v1`,
      kind: 'ClusterRoleBinding',
      metadata: { name: 'nodes-as-agents' },
      roleRef: { apiGroup: rbac, kind: 'ClusterRole', name: `lab-agent-${node.name}` },
      subjects: [{ apiGroup: rbac, kind: 'Group', name: 'system:nodes' }],
    });
    await node.startAgent([
      '--kubeconfig',
      lab.plane.writeKubeconfig({ token: kubelet.token, server: NODE_API_SERVER }),
    ]);
    const beats = new Set();
    const { metadata } = await published(lab, node).until(
      'three heartbeats',
      (_, table) => beats.add(table.metadata.annotations['portlight.dev/renew-time']).size >= 3,
    );
    expect(metadata.generation).toBe(1);
  });

  test('in a pod it takes the service account to the given address', async () => {
    const node = await lab.addNode('pod');
    const folder = '/run/secrets/kubernetes.io/serviceaccount';
    await node.run(['install', '-D', lab.plane.certificateFile, `${folder}/ca.crt`]);
    await node.write(`${folder}/token`, node.agentAccount.token);
    const env = { KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: '1' };
    const agent = await node.startAgent(['--kubeconfig', '', '--api-server', NODE_API_SERVER], { env });
    await agent.untilOutput(/"publishing"/);
    expect(await node.run([tool('ss'), '-Hlntup'])).toBe('');
  });

  test('news from while the API server was away arrives when it is back', async () => {
    const { node, agent, until, heartbeats } = await running('outage');
    await lab.plane.killApiServer();
    await node.startStranger({ name: 'news', listen: [{ port: 7000 }] });
    await agent.untilOutput(/cannot publish/);
    await lab.plane.restartApiServer();
    await until('the news', hasPort(7000));
    expect((await heartbeats(1)).map(holderPid)).toEqual([agent.pid, agent.pid]);
  });
});
