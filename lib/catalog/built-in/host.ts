import type { Component } from '@/lib/catalog/component';
import { github, loopback, nameOnly, tcp, udp } from './notation';

const MATRIX = github('openshift-kni/commatrix/docs/stable/raw/aws.csv');
const RESOLVED = github('systemd/systemd/src/resolve/resolv.conf');
const DHCP = github('systemd/systemd/src/libsystemd-network/dhcp-protocol.h');

/** Daemons of the operating system. */
export const HOST: Component[] = [
  nameOnly('sshd', MATRIX, [tcp(22)]),
  nameOnly('rpcbind', MATRIX, [tcp(111), udp(111)]),
  nameOnly('systemd-resolved', RESOLVED, [tcp(53, loopback), udp(53, loopback)]),
  nameOnly('systemd-networkd', DHCP, [udp(68), udp(546)]),
];
