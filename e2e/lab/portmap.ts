import { dirname } from 'node:path';
import type { LabNode } from './node';
import { tool } from './tools';

export type HostPort = {
  /** The pod's sandbox. */
  containerId: string;
  podAddress: string;
  hostPort: number;
  containerPort?: number;
  protocol?: 'tcp' | 'udp';
  backend?: 'iptables-nft' | 'iptables-legacy';
};

// portmap runs whichever iptables is on its PATH.
const RUN = `set -e
  mkdir -p "/run/$1"
  ln -sf "$2/$1" "/run/$1/iptables"
  ln -sf "$2/ip6\${1#ip}" "/run/$1/ip6tables"
  printf %s "$5" | PATH="/run/$1" CNI_COMMAND=$6 CNI_CONTAINERID=$4 CNI_NETNS=/run/none CNI_IFNAME=eth0 CNI_PATH=/run "$3"`;

/** Has the real CNI portmap plugin add or delete a hostPort's rules, as a container runtime would. */
export async function portmap(node: LabNode, command: 'ADD' | 'DEL', port: HostPort) {
  const { containerId, podAddress, hostPort, containerPort = 80, protocol = 'tcp', backend = 'iptables-nft' } = port;
  const cniVersion = '1.0.0';
  const config = {
    cniVersion,
    name: 'pods',
    type: 'portmap',
    runtimeConfig: { portMappings: [{ hostPort, containerPort, protocol }] },
    prevResult: {
      cniVersion,
      interfaces: [{ name: 'eth0', sandbox: '/run/none' }],
      ips: [{ address: `${podAddress}/${podAddress.includes(':') ? 64 : 24}`, interface: 0 }],
    },
  };
  const programs = [dirname(tool('iptables')), tool('portmap')];
  await node.run(['sh', '-c', RUN, 'sh', backend, ...programs, containerId, JSON.stringify(config), command]);
}
