import type { Component } from '@/lib/catalog/component';
import { CORE_COMPONENTS } from './kubernetes';
import { github, loopback, nameOnly, optional, tcp, udp } from './notation';

const TALOS = github('siderolabs/talos/pkg/machinery/constants/constants.go');
const MICROK8S = github('canonical/microk8s/microk8s-resources/default-args/kube-apiserver');

export const DISTRIBUTIONS: Component[] = [
  {
    name: 'k3s',
    source: github('k3s-io/k3s/pkg/daemons/agent/agent_linux.go'),
    processes: ['k3s', 'k3s-server', 'k3s-agent'],
    ports: [tcp(6444, loopback, optional)],
    expected: 'peers',
    embeds: CORE_COMPONENTS,
  },
  {
    name: 'rke2',
    source: github('rancher/rke2-docs/docs/install/requirements.md'),
    processes: ['rke2'],
    ports: [tcp(9345, optional), tcp(6443, loopback, optional), tcp(6444, loopback, optional)],
  },
  {
    name: 'microk8s',
    source: MICROK8S,
    processes: ['kubelite'],
    ports: [tcp(16443, optional)],
    expected: 'peers',
    embeds: CORE_COMPONENTS,
  },
  nameOnly(
    'microk8s-cluster-agent',
    github('canonical/microk8s/microk8s-resources/default-args/cluster-agent'),
    [tcp(25000), tcp(16443)],
    {
      processes: [],
      commonNames: ['cluster-agent'],
    },
  ),
  nameOnly('k8s-dqlite', github('canonical/microk8s/microk8s-resources/actions/common/utils.sh'), [tcp(19001)]),
  nameOnly('k0s', github('k0sproject/k0s/docs/networking.md'), [tcp(9443)]),
  nameOnly('kine', github('k0sproject/k0s/pkg/component/controller/kine.go'), [tcp(2380)]),
  nameOnly('talos-machined', TALOS, [tcp(7445, loopback), tcp(53), udp(53)], {
    processes: [],
    commonNames: ['init', 'machined'],
  }),
  nameOnly('talos-apid', TALOS, [tcp(50000)], { processes: [], commonNames: ['apid'] }),
  nameOnly('talos-trustd', TALOS, [tcp(50001)], { processes: [], commonNames: ['trustd'] }),
  {
    name: 'hyperkube',
    source: github(
      'openshift/cluster-kube-controller-manager-operator/bindata/assets/kube-controller-manager/pod.yaml',
    ),
    processes: ['hyperkube'],
    ports: [],
    embeds: CORE_COMPONENTS.filter((name) => name !== 'etcd'),
  },
];
