// Each fault is made with the real kernel, then found both by the node's agent and in what a person would paste.
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { startLab } from '@/e2e/lab/lab';
import { lacks } from '@/e2e/lab/needs';
import { hostNetworkPod } from '@/e2e/lab/objects';
import { portmap } from '@/e2e/lab/portmap';
import { startServer } from '@/e2e/lab/serve';
import { bindWithoutListening } from '@/e2e/lab/stranger';
import { tool } from '@/e2e/lab/tools';
import { Catalog } from '@/lib/catalog/catalog';
import { readCaptures } from '@/lib/capture/read-captures';
import { diagnoseCluster } from '@/lib/diagnosis/diagnose';

/** Listens with a backlog of 1 and never accepts. Its options: `reuseport`, and `v6only` for `::`. */
const LISTEN = `use Socket qw(:all); $| = 1; ($port, $option) = @ARGV; $v6 = $option eq "v6only";
  socket(S, $v6 ? AF_INET6 : AF_INET, SOCK_STREAM, 0);
  setsockopt(S, SOL_SOCKET, SO_REUSEPORT, 1) if $option eq "reuseport"; setsockopt(S, IPPROTO_IPV6, IPV6_V6ONLY, 1) if $v6;
  bind(S, $v6 ? pack_sockaddr_in6($port, IN6ADDR_ANY) : sockaddr_in($port, INADDR_ANY)) or die $!; listen(S, 1); print "ready"; sleep`;
const FILL_QUEUE = `use IO::Socket::INET; $| = 1;
  @held = map { IO::Socket::INET->new("127.0.0.1:$ARGV[0]") } 1..2; print "ready"; sleep`;
const CONNECTS = 'use IO::Socket::INET; print IO::Socket::INET->new(PeerAddr => $ARGV[0], Timeout => 2) ? "yes" : "no"';

/** What portmap 1.6 and later writes with its nftables back end. Debian and conda-forge have only older ones. */
const NFT_PORTMAP = `table ip cni_hostport {
  chain hostports { tcp dport 8082 dnat to 10.244.0.5:80 comment "old"; tcp dport 8082 dnat to 10.244.0.7:80 comment "new"; }
  chain prerouting { type nat hook prerouting priority dstnat; fib daddr type local jump hostports; }
  chain output { type nat hook output priority -100; fib daddr type local jump hostports; }
}`;

describe.skipIf(lacks('nodes', 'portmap'))('faults that only the kernel shows', () => {
  const nodes = {};
  const pids = {};
  let lab, server;
  const sh = (name, script) => nodes[name].run(['sh', '-ec', `PATH=$PATH:/usr/sbin:/sbin; ${script}`]);

  async function perl(name, program, script, ...args) {
    const started = await nodes[name].start([
      await nodes[name].namespaces.install(tool('perl'), program),
      '-e',
      script,
      ...args,
    ]);
    await started.untilOutput(/ready/);
    return started.pid;
  }

  function runPod(name, hostPort, podIP) {
    const pod = hostNetworkPod({ name, node: 'rules', container: name });
    const containers = [{ name, image: 'app', ports: [{ containerPort: 80, hostPort }] }];
    return lab.plane.api.apply({
      ...pod,
      spec: { nodeName: 'rules', containers },
      status: { ...pod.status, podIP, podIPs: [{ ip: podIP }] },
    });
  }

  async function plantRules() {
    const node = nodes.rules;
    await sh(
      'rules',
      'ip route add unreachable 10.244.0.0/24; for n in 6 7; do ip address add 10.244.0.$n/32 dev lo; done',
    );
    await node.startStranger({ name: 'backupd', listen: [{ port: 8400 }, { port: 80 }] });
    await portmap(node, 'ADD', { containerId: 'old', podAddress: '10.244.0.5', hostPort: 8080 });
    await portmap(node, 'ADD', { containerId: 'new', podAddress: '10.244.0.6', hostPort: 8080 });
    await node.write('/run/portmap.nft', NFT_PORTMAP);
    await sh(
      'rules',
      'nft -f /run/portmap.nft; iptables-nft -t nat -A PREROUTING -p tcp --dport 8400 -j DNAT --to-destination 10.9.9.9:80',
    );
    await Promise.all([
      runPod('web', 8080, '10.244.0.6'),
      runPod('flushed', 8081, '10.244.0.8'),
      runPod('api', 8082, '10.244.0.7'),
    ]);
  }

  async function plantSockets() {
    pids.copies = [
      await perl('sockets', 'relay', LISTEN, '8500', 'reuseport'),
      await perl('sockets', 'relay', LISTEN, '8500', 'reuseport'),
    ];
    // A child does the listening: nsenter would stop along with a process that it started itself.
    await perl('sockets', 'intake', `fork and sleep; ${LISTEN.replace(/sleep$/, 'kill STOP => $$$$')}`, '8600');
    await perl('sockets', 'client', FILL_QUEUE, '8600');
    await sh('sockets', `ip link add flannel.1 type vxlan id 1 dstport 8472; ip link set flannel.1 up`);
    pids.bound = (await bindWithoutListening(nodes.sockets.namespaces, 10256)).pid;
  }

  async function plantLookAlikes() {
    await perl('healthy', 'relay', LISTEN, '8500', 'reuseport');
    await perl('healthy', 'modern', LISTEN, '8700', 'v6only');
    await perl('healthy', 'legacy', LISTEN, '8700');
    await nodes.healthy.applyPod({ name: 'legacy-x1', container: 'legacy', ports: [8700] });
  }

  beforeAll(async () => {
    lab = await startLab();
    for (const name of ['rules', 'sockets', 'healthy']) nodes[name] = await lab.addNode(name);
    await Promise.all([plantRules(), plantSockets(), plantLookAlikes()]);
    await Promise.all(Object.values(nodes).map((node) => node.startKubeProxy().then(() => node.startAgent())));
    server = await startServer({ kubeconfig: lab.plane.kubeconfig, flags: ['--silent-after', '90s'] });
  });
  afterAll(() => Promise.all([server?.stop(), lab?.stop()]));

  const outline = (findings) =>
    findings.map(({ node, kind, ports }) => `${node} ${kind} ${ports.map(({ port }) => port)}`).sort();
  const live = async () => (await server.api('/clusters/lab/findings?state=all')).findings;
  const until = (check) => vi.waitFor(check, { timeout: 90_000, interval: 250 });
  const on = (findings, wanted) => findings.find(({ ports }) => ports[0].port === wanted);

  async function pasted(...commands) {
    const files = await Promise.all(
      Object.keys(nodes).map(async (name) => {
        const parts = [];
        for (const command of ['ss -tulpne', 'ps -ef', 'ps aux', 'ip -d link', ...commands])
          parts.push(`root@${name}:~# ${command}`, await sh(name, command));
        return { name: `${name}.txt`, bytes: Buffer.from(parts.join('\n')) };
      }),
    );
    for (const name of ['pods', 'nodes'])
      files.push({ name, bytes: Buffer.from(JSON.stringify(await lab.plane.api.get(`/api/v1/${name}`))) });
    const catalog = new Catalog();
    const { facts, report } = readCaptures(files, { catalog });
    expect(report.notUnderstood.filter(({ suspect }) => suspect)).toEqual([]);
    return { facts, findings: diagnoseCluster('pasted', facts, { catalog }) };
  }

  const FAULTS = [
    'rules missing-forward 8081',
    'rules shadowed-port 8400',
    'rules stale-forward 8080',
    'rules stale-forward 8082',
    'sockets duplicate-owner 8500',
    'sockets listener-stalled 8600',
    'sockets port-conflict 10256',
  ];

  function expectDetails(findings) {
    expect(on(findings, 8080)).toMatchObject({
      severity: 'critical',
      summary: expect.stringMatching(/10\.244\.0\.5:80.*pod kube-system\/web/),
    });
    expect(on(findings, 8400).summary).toMatch(/backupd.*chain PREROUTING.*10\.9\.9\.9:80/);
    expect(on(findings, 8500).evidence.flatMap(({ pid }) => pid ?? [])).toEqual(pids.copies);
    expect(on(findings, 8600).summary).toMatch(/2 connections waiting.*is stopped/);
  }

  test('the agent shows each, and nothing on the healthy node', async () => {
    const findings = await until(async () => {
      const all = await live();
      expect(outline(all)).toEqual(FAULTS);
      // The holder where the kernel tells, and else a suspect.
      expect(on(all, 10256).evidence).toContainEqual(expect.objectContaining({ pid: pids.bound }));
      return all;
    });
    expectDetails(findings);
    const cellOf = async (node, port) =>
      (await server.api(`/clusters/lab/nodes/${node}`)).cells.find((cell) => cell.port === port);
    expect(await cellOf('sockets', 8472)).toMatchObject({ owners: ['flannel.1'] });
    expect(await cellOf('rules', 8080)).toMatchObject({ state: 'stale-rule', read: true });
    const { listeners } = await server.api('/clusters/lab/nodes/healthy');
    expect(listeners.find(({ port, address }) => port === 8700 && address === '::').v6Only).toBe(true);
  });

  test.each([
    ['iptables-nft-save', 'nft --handle list ruleset'],
    ['iptables-nft -t nat -S', 'nft --json list ruleset'],
    ['iptables-nft -t nat -L -n', 'nft list ruleset'],
    ['nft list ruleset'],
  ])('so does a paste with %s %s', async (...commands) => {
    const { facts, findings } = await pasted(...commands);
    expect(outline(findings)).toEqual(FAULTS);
    expectDetails(findings);
    expect(facts.nodes.flatMap(({ listeners }) => listeners.flatMap(({ device }) => device ?? []))).toContain(
      'flannel.1',
    );
  });

  test('the command of a stale-forward gives the traffic back to the pod, and the finding ends', async () => {
    // One command comes from the agent, and one from a listing without handles.
    for (const [port, findings] of [
      [8080, await live()],
      [8082, (await pasted('nft list ruleset')).findings],
    ]) {
      const connects = () => nodes.rules.run([tool('perl'), '-e', CONNECTS, `${nodes.rules.address}:${port}`]);
      expect(await connects()).toBe('no');
      await sh('rules', on(findings, port).fix.replace(/^sudo /, ''));
      expect(await connects()).toBe('yes');
    }
    await until(async () => expect(outline(await live())).toEqual(FAULTS.filter((fault) => !fault.includes('stale'))));
  });
});
