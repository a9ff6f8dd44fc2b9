import type { Component } from '@/lib/catalog/component';
import { byDefault, github, linkLocal, loopback, nameOnly, setBy, tcp, udp } from './notation';

const GKE = 'https://cloud.google.com/kubernetes-engine/docs/concepts/reserved-hostports';

/** What EKS, GKE and AKS add to a node. */
export const CLOUD: Component[] = [
  {
    name: 'eks-pod-identity-agent',
    source: github('aws/eks-pod-identity-agent/charts/eks-pod-identity-agent/values.yaml'),
    processes: ['eks-pod-identity-agent'],
    images: ['eks-pod-identity-agent'],
    ports: [
      tcp(80, linkLocal),
      tcp(2703, loopback, setBy('--probe-port')),
      tcp(2705, byDefault, setBy('--metrics-port')),
    ],
  },
  nameOnly(
    'aws-network-policy-agent',
    github('aws/amazon-vpc-cni-k8s/config/master/aws-k8s-cni.yaml'),
    [tcp(8162, setBy('--metrics-bind-addr')), tcp(8163, setBy('--health-probe-bind-addr'))],
    { processes: [], commonNames: ['controller'], images: ['aws-network-policy-agent'] },
  ),
  nameOnly('gke-metadata-server', GKE, [tcp(987), tcp(988), tcp(989)]),
  nameOnly('fluent-bit-gke-exporter', GKE, [tcp(2021)]),
  nameOnly('gcfsd', GKE, [tcp(11253)]),
  nameOnly('netd', github('GoogleCloudPlatform/netd/netd.yaml'), [tcp(10231, setBy('--metrics-address'))]),
  nameOnly('azure-cns', github('Azure/azure-container-networking/cns/service.go'), [tcp(10090)]),
  nameOnly('azure-npm', github('Azure/azure-container-networking/npm/config/config.go'), [tcp(10091)]),
  nameOnly('cloud-node-manager', github('openshift/enhancements/dev-guide/host-port-registry.md'), [tcp(10263)]),
  nameOnly('coredns', github('Azure/AgentBaker/parts/linux/cloud-init/artifacts/localdns.sh'), [
    tcp(53),
    udp(53),
    tcp(8181),
    tcp(9253),
  ]),
];
