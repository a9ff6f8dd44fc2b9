import { dirname } from 'node:path';
import type { Namespaces } from './namespaces';
import { KUBERNETES_RELEASE } from './tool-list';
import { tool } from './tools';

export type KubeProxyOptions = { version?: '1.34' | '1.17'; flags?: string[]; cgroup?: string };

const LEAVE_THE_MACHINE_ALONE = [
  '--conntrack-max-per-core=0',
  '--conntrack-tcp-timeout-established=0',
  '--conntrack-tcp-timeout-close-wait=0',
  '--oom-score-adj=0',
];

// Its PATH holds only the firewall's programs, because 1.17 loads kernel modules if it finds modprobe.
const FIREWALL = '/run/firewall';
const LINK_FIREWALL = `mkdir -p ${FIREWALL}; ln -sf "$1" "$2"/iptables* "$2"/ip6tables* ${FIREWALL} || true`;

/** Resolves once it has bound its health port, or has logged that it cannot. */
export async function startKubeProxy(
  namespaces: Namespaces,
  node: { name: string; kubeconfig: string },
  { version = '1.34', flags = [], cgroup }: KubeProxyOptions,
) {
  const old = version === '1.17';
  await namespaces.run(['sh', '-c', LINK_FIREWALL, 'sh', tool('nft'), dirname(tool('iptables'))]);
  const binary = await namespaces.install(tool(old ? 'kube-proxy-1.17' : 'kube-proxy'), 'kube-proxy');
  const command = [
    ...['env', `PATH=${FIREWALL}`, binary],
    `--kubeconfig=${node.kubeconfig}`,
    `--hostname-override=${node.name}`,
    // nftables mode is on by default only from 1.31.
    `--proxy-mode=${old || KUBERNETES_RELEASE === '1.30' ? 'iptables' : 'nftables'}`,
    ...LEAVE_THE_MACHINE_ALONE,
    ...flags,
  ];
  const program = await namespaces.start(command, { cgroup });
  await program.until('kube-proxy to try its ports', async () => {
    if (/address already in use/.test(program.output)) return true;
    const sockets = await namespaces.run([tool('ss'), '-Hlntp']);
    return sockets.split(`pid=${program.pid},`).length > 2;
  });
  return program;
}
