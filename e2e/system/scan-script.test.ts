import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startLab } from '@/e2e/lab/lab';
import { lacks } from '@/e2e/lab/needs';
import { portmap } from '@/e2e/lab/portmap';
import { run } from '@/e2e/lab/program';
import { sshTo } from '@/e2e/lab/sshd';
import { bindWithoutListening } from '@/e2e/lab/stranger';
import { tool } from '@/e2e/lab/tools';
import { readCaptures } from '@/lib/capture/read-captures';
import { Catalog } from '@/lib/catalog/catalog';
import { joinNodeView } from '@/lib/objects/join';
import { scanScript } from '@/lib/scan/script';
import { published, startPerl } from './agent.fixture';
import { portlight } from './command.fixture';

const catalog = new Catalog();
const script = scanScript(catalog);
const HOSTILE = 'a) S\nholds 1 %`';
const FIELDS = [
  'listeners',
  'instances',
  'outbound',
  'bound',
  'probes',
  'ephemeralRange',
  'reservedPorts',
  'addresses',
  'localhost',
  'forwarding',
  'tunnels',
  'unread',
  'complete',
];

const read = (...texts) =>
  readCaptures(
    texts.map((text) => ({ name: 'scan.txt', bytes: Buffer.from(text) })),
    { catalog },
  );
const factsOf = (view) => JSON.parse(JSON.stringify(Object.fromEntries(FIELDS.map((field) => [field, view[field]]))));

describe.skipIf(lacks('nodes', 'portmap', 'busybox', 'ssh', 'ssh-keygen', 'sshd'))(
  "the scan's script on a lab node",
  () => {
    let lab, node, agents, output, tunnel;

    beforeAll(async () => {
      lab = await startLab();
      node = await lab.addNode('worker-1');
      const cgroup = await node.applyPod({ name: 'npd', container: 'node-problem-detector' });
      await node.write('/proc/sys/net/ipv4/ip_local_reserved_ports', '30000-32767');
      await node.run([tool('ip'), ...'link add flannel.1 up type vxlan id 1 dstport 8472'.split(' ')]);
      await portmap(node, 'ADD', { containerId: 'gone', podAddress: '10.244.0.9', hostPort: 8080 });
      await Promise.all([
        node.startStranger({ name: 'node-problem-detector', cgroup, listen: [{ port: 10256, address: '127.0.0.1' }] }),
        node.startStranger({ name: 'kube-proxy', listen: [{ port: 10249, address: '::', body: 'iptables' }] }),
        node.startStranger({
          name: 'kubelet',
          listen: [
            { port: 10248, address: node.address, status: 500, body: 'PLEG is 3m late' },
            { port: 53, protocol: 'udp' },
          ],
        }),
        bindWithoutListening(node.namespaces, 10250),
        startPerl(
          node,
          `@s = map { IO::Socket::INET->new(Proto => 'udp', LocalPort => $_, PeerAddr => '127.0.0.1:9') or die $! } 5140, 0`,
        ),
        // A name, and an open file, that would forge lines if they could.
        startPerl(
          node,
          `open F, '>/proc/self/comm'; print F '${HOSTILE}'; close F; $s = listener(7000); $ino = (stat $s)[1];
        fork or do { close $s; mkdir "/run/x\\n1"; open F, ">/run/x\\n1/fd:\\n -> socket:[$ino]" or die $!; sleep };
        fork or do { @w = map { listener(7001, ReusePort => 1) } 1, 2; sleep }`,
        ),
      ]);
      // Not node-problem-detector, though on its port.
      tunnel = await startPerl(node, '$s = listener(20256); fork or do { print "asked\\n" while $s->accept }');
      const agent = await node.startAgent();
      const { spec } = await published(lab, node).until('all listeners', ({ listeners }) => listeners.length === 9);
      await agent.kill();
      agents = factsOf(joinNodeView({ name: '', sight: 'live', spec, pods: [], events: [], logErrors: [] }, catalog));
      output = await node.run(['sh', '-c', script]);
    });
    afterAll(() => lab?.stop());

    it("gives the agent's result", () => {
      const [view] = read(output).facts.nodes;
      expect(view.name).toBe('worker-1');
      expect(factsOf(view)).toEqual(agents);
      expect(agents.unread.filter(({ part }) => part !== 'bound')).toEqual([]);
      expect([agents.probes.length, agents.forwarding.rules.length, agents.tunnels.length]).toEqual([4, 1, 1]);
      expect(view.listeners.find(({ port }) => port === 7000).owners.map(({ name }) => name)).toEqual([
        HOSTILE,
        HOSTILE,
      ]);
      expect(view.outbound).toMatchObject([{ protocol: 'udp', port: 5140, owners: [{ name: 'perl' }] }]);
      expect(tunnel.output).not.toContain('asked');
    });

    it('gives the same with nothing but BusyBox, and says what that cannot read', async () => {
      const bin = join(lab.plane.folder, 'busybox');
      mkdirSync(bin);
      await run(tool('busybox'), ['--install', '-s', bin]);
      const alone = `mount -n -t tmpfs tmpfs /usr/sbin; PATH=${bin} exec ${bin}/sh -c "$1"`;
      const facts = factsOf(
        read(await node.run([tool('unshare'), '--mount', 'sh', '-c', alone, 'sh', script])).facts.nodes[0],
      );
      const { bound, forwarding, tunnels, ...rest } = agents;
      const listeners = agents.listeners.map(({ v6Only, device, ...listener }) => listener);
      expect(facts).toEqual({ ...rest, listeners, unread: facts.unread });
      expect(facts.unread.map(({ part }) => part)).toEqual(['bound', 'forwarding', 'socket-options', 'tunnels']);
    });

    it('is read as a terminal, Windows or a parallel shell leaves it', () => {
      const clean = factsOf(read(output).facts.nodes[0]);
      const forms = [
        `root@worker-1:~# sh scan.sh\r\n${output.replaceAll('\n', '  \r\n')}root@worker-1:~# `,
        `\`\`\`\n${output.replace(/^/gm, '> ')}\n\`\`\``,
      ];
      for (const form of forms) expect(factsOf(read(form).facts.nodes[0])).toEqual(clean);
      const mixed = output.replace(
        /^.+$/gm,
        (line) => `a: ${line}\nb: ${line.replace('begin worker-1', 'begin worker-2')}`,
      );
      expect(read(mixed).facts.nodes.map(factsOf)).toEqual([clean, clean]);
    });

    it('is refused when cut, at any place', () => {
      const lines = output.trimEnd().split('\n');
      for (const index of lines.keys()) {
        expect(() => read(lines.toSpliced(index, 1).join('\n'))).toThrow(/a scan's output/);
        if (index) expect(() => read(lines.slice(0, index).join('\n'))).toThrow(/cut short/);
      }
      expect(() => read(output.replace(/^(.{80}).+$/gm, '$1'))).toThrow(/missing, wrapped or changed/);
      const { nodes } = read(output + output.replace('worker-1', 'worker-2').slice(0, 2000)).facts;
      expect(nodes[1]).toMatchObject({
        sight: 'no-agent',
        listeners: [],
        problem: expect.stringContaining('cut short'),
      });
    });

    it('takes what a closed listener left behind for no holder', async () => {
      const other = await lab.addNode('restarted');
      await other.startStranger({ name: 'kube-proxy' });
      await startPerl(
        other,
        "$s = listener(10256); $c = IO::Socket::INET->new('127.0.0.1:10256'); close $s->accept; <$c>; close $c; close $s",
      );
      const report = await other.run(['sh', '-c', script]);
      expect(report).toMatch(/:2810 \S+ 06 /);
      expect(read(report).facts.nodes[0].outbound).toEqual([]);
    });

    it('goes by the name that diagnose is given', async () => {
      const { code, stdout } = await portlight(['diagnose', '-', '--node', 'other', '-o', 'json'], { input: output });
      expect([code, JSON.parse(stdout).nodes.map(({ name }) => name)]).toEqual([1, ['other']]);
    });

    it('runs through a real sshd, and joins a cluster only if one is given', async () => {
      const env = { PATH: await sshTo([node], lab.plane.folder) };
      const saved = join(lab.plane.folder, 'ssh.json');
      const policy = join(lab.plane.folder, 'policy.yaml');
      writeFileSync(policy, 'rules:\n  - ports: [1]');
      const [joined, guest] = await Promise.all([
        portlight(
          ['scan', '--ssh', 'worker-1', 'down', '--kubeconfig', lab.plane.kubeconfig, '--save', saved, '-o', 'json'],
          { env },
        ),
        portlight(['scan', '--ssh', 'guest@worker-1', '--policy', policy, '-o', 'json'], { env }),
      ]);
      const { nodes, findings, unseen } = JSON.parse(joined.stdout);
      expect(unseen).toEqual([{ node: 'down', reason: expect.stringMatching(/^ssh failed: /) }]);
      expect(nodes[1].listeners.find(({ port }) => port === 10256).owners[0].pod.name).toBe('npd');
      expect(findings.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['port-conflict', 'stale-forward']));
      expect(read(readFileSync(saved)).facts.nodes).toEqual(nodes);

      const partial = JSON.parse(guest.stdout);
      expect(partial.findings.map(({ kind }) => kind)).toContain('unexpected-listener');
      expect(partial.policy.unusedRules).toMatchObject([{ line: 2 }]);
      expect(partial.nodes[0].pods).toEqual([]);
      expect(partial.nodes[0].listeners.filter(({ kernel }) => kernel)).toEqual([]);
      expect(partial.unseen).toEqual([
        { node: 'worker-1', reason: expect.stringMatching(/only in part.*run as root/) },
      ]);
    });
  },
);
