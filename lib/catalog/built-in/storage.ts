import type { Component } from '@/lib/catalog/component';
import { github, nameOnly, optional, setBy, tcp } from './notation';

const AZURE_DISK = github('kubernetes-sigs/azuredisk-csi-driver/deploy/csi-azuredisk-node.yaml');
const EFS = github('kubernetes-sigs/aws-efs-csi-driver/charts/aws-efs-csi-driver/values.yaml');

const metricsAt = (port: number) => [tcp(port, optional, setBy('--metrics-address'))];

export const STORAGE: Component[] = [
  {
    name: 'csi-livenessprobe',
    source: EFS,
    processes: ['livenessprobe'],
    images: ['livenessprobe'],
    ports: [9808, 9809, 9909, 29603, 29613].map((port) =>
      tcp(port, optional, setBy('--health-port', '--http-endpoint')),
    ),
  },
  nameOnly(
    'csi-node-driver-registrar',
    AZURE_DISK,
    [29607, 29617].map((port) => tcp(port, optional, setBy('--http-endpoint', '--health-port'))),
    { images: ['csi-node-driver-registrar'] },
  ),
  nameOnly('azuredisk-csi', AZURE_DISK, metricsAt(29605), {
    processes: ['azurediskplugin'],
    images: ['azuredisk-csi'],
  }),
  nameOnly(
    'azurefile-csi',
    github('kubernetes-sigs/azurefile-csi-driver/deploy/csi-azurefile-node.yaml'),
    metricsAt(29615),
    {
      processes: ['azurefileplugin'],
      images: ['azurefile-csi'],
    },
  ),
  nameOnly(
    'aws-ebs-csi-driver',
    github('kubernetes-sigs/aws-ebs-csi-driver/charts/aws-ebs-csi-driver/templates/_node.tpl'),
    [tcp(3302, optional, setBy('--http-endpoint'))],
    { images: ['aws-ebs-csi-driver'] },
  ),
  // It takes a free loopback port from 20049-21049 for each mount.
  nameOnly('efs-proxy', github('kubernetes-sigs/aws-efs-csi-driver/pkg/driver/efs_watch_dog.go'), []),
  nameOnly(
    'ceph-csi',
    github('ceph/ceph-csi/cmd/cephcsi.go'),
    [8680, 8681].map((port) => tcp(port, optional, setBy('--metricsport'))),
    {
      processes: ['cephcsi'],
    },
  ),
];
