import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { nodeObject } from '@/e2e/lab/objects';
import { freePort, retryWhilePortTaken } from '@/e2e/lab/ports';
import { startProgram } from '@/e2e/lab/program';
import { startServer } from '@/e2e/lab/serve';
import { createToken } from '@/e2e/lab/service-account';
import { tool } from '@/e2e/lab/tools';
import { waitFor } from '@/e2e/lab/wait';
import { startPostgres } from '@/e2e/postgres/server';
import { TABLES } from '@/lib/fleet/simulated-cluster.fixture';
import { startStandIn } from '@/lib/notify/stand-in.fixture';
import { apply, kubectl, template } from './chart.fixture';
import { portlight } from './command.fixture';

const SECRET = 'T0-s3cret';

/** It passes every alert on at once to `forwardTo`, and speaks to no peer. */
function startAlertmanager(folder, forwardTo) {
  const config = join(folder, 'alertmanager.json');
  const route = { receiver: 'hook', group_by: ['...'], group_wait: '0s', group_interval: '1s' };
  writeFileSync(
    config,
    JSON.stringify({ route, receivers: [{ name: 'hook', webhook_configs: [{ url: forwardTo }] }] }),
  );
  return retryWhilePortTaken(async () => {
    const address = `127.0.0.1:${await freePort()}`;
    const flags = [`--config.file=${config}`, `--storage.path=${folder}`, `--web.listen-address=${address}`];
    // Debian's build reads its templates from /usr/share, so it gets the unpacked package's in a namespace of its own.
    const script = 'mount --bind "$(dirname "$0")/../share" /usr/share && exec "$0" "$@" --cluster.listen-address=';
    const program = startProgram(tool('unshare'), ['--mount', 'sh', '-c', script, tool('alertmanager'), ...flags]);
    await program.until('Alertmanager', async () => (await fetch(`http://${address}/-/ready`)).ok);
    return { url: `http://${address}`, stop: () => program.kill() };
  });
}

describe.skipIf(lacks('root', 'control-plane', 'alertmanager', 'postgres', 'initdb', 'helm', 'kubectl'))(
  'notifications',
  () => {
    let plane, postgres, hook, routed, alertmanager, kubeconfig, env, servers;
    const publish = (name, spec) =>
      plane.api.apply({ apiVersion: 'portlight.dev/v1alpha1', kind: 'SocketTable', metadata: { name }, spec });
    const received = (count) =>
      waitFor(`message ${count}`, () => hook.accepted('/').length >= count && hook.accepted('/'));
    const metricsOf = async (server) => (await fetch(`${server.url}/metrics`)).text();

    beforeAll(async () => {
      [plane, postgres, hook, routed] = await Promise.all([
        startControlPlane({ crd: false }),
        startPostgres(),
        startStandIn(),
        startStandIn(),
      ]);
      alertmanager = await startAlertmanager(plane.folder, routed.url);
      await apply(plane, await template({ 'notify.nodeEvents': true }));
      kubeconfig = plane.writeKubeconfig({ token: await createToken(plane.api, 'portlight', 'portlight-server') });
      for (const name of ['a', 'b']) {
        await plane.api.apply(nodeObject(name, '192.0.2.10', {}));
        await waitFor('the CRD', () => publish(name, TABLES.healthy));
      }
      env = {
        PORTLIGHT_WEBHOOK: `${hook.url}/${SECRET}?to=a,b\n`,
        PORTLIGHT_ALERTMANAGER: alertmanager.url,
        PORTLIGHT_NODE_EVENTS: 'true',
      };
      const flags = ['--notify-after', '1s', '--silent-after', '1h', '--external-url', 'https://ports.example'];
      flags.push('--database-url', postgres.url(await postgres.createDatabase()), '--metrics-details');
      servers = await Promise.all([0, 1].map(() => startServer({ kubeconfig, flags, env })));
    });

    afterAll(async () => {
      await Promise.all([...(servers ?? []), alertmanager, hook, routed].map((each) => each?.stop()));
      await Promise.all([plane?.stop(), postgres?.stop()]);
    });

    test('one of two replicas sends, and the other takes over what waits when that one is killed', async () => {
      for (const name of ['a', 'b']) await publish(name, TABLES.taken());
      const [opened] = await received(1);
      const [group] = (await servers[0].api('/clusters/lab/groups')).groups;
      const url = `https://ports.example/clusters/lab/groups/${group.id}`;
      expect(opened).toMatchObject({ event: 'opened', cluster: 'lab', url, group: { id: group.id, nodeCount: 2 } });
      expect(hook.requests[0].path).toBe(`/${SECRET}?to=a,b`);
      expect(await metricsOf(servers[0])).toMatch(/^portlight_group_info.*Nodes: a, b\\n.*Remedy: /m);

      const [firing] = (await waitFor('a firing alert', () => routed.accepted('/')[0])).alerts;
      expect(firing).toMatchObject({
        status: 'firing',
        labels: { group: group.id, severity: 'critical' },
        generatorURL: url,
      });
      expect(firing.annotations.description).toContain('Holder: node-problem-detector');
      await waitFor('an Event', async () =>
        /PortFindingOpened.*10256/.test(await kubectl(plane, 'describe', 'node', 'b')),
      );

      hook.answer = { status: 503 };
      for (const name of ['a', 'b']) await publish(name, TABLES.healthy);
      await waitFor('a resolved alert', () => routed.accepted('/').at(-1).status === 'resolved');
      for (const server of servers) {
        await waitFor('the failure', async () => (await server.api('/clusters')).receivers[0].failure);
        expect(await metricsOf(server)).toContain('portlight_receiver_failing{receiver="webhook"} 1');
        expect(JSON.stringify(await server.api('/clusters')) + server.program.output).not.toContain(SECRET);
      }

      await servers.find(({ program }) => program.output.includes('group opened')).kill();
      hook.answer = { status: 200 };
      expect((await received(2)).map(({ event }) => event)).toEqual(['opened', 'ended']);
      const logged = servers.flatMap(({ program }) => program.output.match(/group (opened|ended)/g) ?? []);
      expect(logged).toEqual(['group opened', 'group ended']);
      expect(routed.accepted('/').map(({ status }) => status)).toEqual(['firing', 'resolved']);
    });

    test('`notify test` tries every receiver, and names the one that fails', async () => {
      const run = () => portlight(['notify', 'test', '--kubeconfig', kubeconfig], { env });
      expect(await run()).toMatchObject({
        code: 0,
        stdout: 'webhook: accepted\nalertmanager: accepted\nevents-lab: accepted\n',
      });
      await waitFor('the test alert', () => routed.accepted('/').at(-1).commonLabels.alertname === 'PortlightTest');
      hook.answer = { status: 403 };
      expect(await run()).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('webhook: failed: it answered 403'),
      });
      expect(await portlight(['notify', 'test'])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('--webhook'),
      });
    });
  },
);
