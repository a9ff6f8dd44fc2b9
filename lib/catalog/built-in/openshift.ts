import type { Component } from '@/lib/catalog/component';
import { github, nameOnly, optional, tcp } from './notation';

const REGISTRY = github('openshift/enhancements/dev-guide/host-port-registry.md');
const MATRIX = github('openshift-kni/commatrix/docs/stable/raw/aws.csv');

const ports = (...numbers: number[]) => numbers.map((port) => tcp(port, optional));

export const OPENSHIFT: Component[] = [
  {
    name: 'ovnkube',
    source: REGISTRY,
    processes: ['ovnkube'],
    ports: ports(10256, 9107, 29103, 29105, 29108),
    cni: true,
    // A control-plane node runs the cluster manager from the same executable.
    singleton: 'container',
    mayRunTwice: true,
    expected: 'peers',
    replaces: ['kube-proxy'],
  },
  {
    name: 'openshift-sdn',
    source: REGISTRY,
    processes: ['openshift-sdn-node', 'openshift-sdn'],
    ports: ports(10256, 29101),
    replaces: ['kube-proxy'],
  },
  nameOnly('ovnkube-identity', github('openshift/cluster-network-operator/pkg/network/node_identity.go'), ports(9743)),
  nameOnly('openshift-router', REGISTRY, ports(1936)),
  nameOnly('haproxy', REGISTRY, ports(80, 443, 9444, 9445, 10443, 10444)),
  // The kernel cuts both names to the same 15 characters.
  nameOnly('machine-config', MATRIX, ports(8797, 8798, 22623, 22624), {
    processes: ['machine-config-daemon', 'machine-config-server'],
  }),
  nameOnly('cluster-version-operator', MATRIX, ports(9099)),
  nameOnly('cluster-network-operator', MATRIX, ports(9104)),
  nameOnly('cluster-etcd-operator', REGISTRY, ports(9980)),
  nameOnly('cluster-policy-controller', REGISTRY, ports(10357)),
  nameOnly('cluster-kube-apiserver-operator', MATRIX, ports(6080, 17697)),
  nameOnly('cluster-kube-controller-manager-operator', REGISTRY, ports(9443)),
  nameOnly('cluster-kube-scheduler-operator', REGISTRY, ports(11443)),
  nameOnly('machine-approver', REGISTRY, ports(9191)),
];
