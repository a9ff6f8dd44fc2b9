import { normalizeAddress } from '@/lib/model/address';
import type { KubeNode } from '@/lib/model/objects';
import { labels, metadataOf, record, records, text, time, type Raw } from './raw';

const REMOVAL_TAINTS = new Set([
  'ToBeDeletedByClusterAutoscaler',
  'karpenter.sh/disrupted',
  'karpenter.sh/disruption',
  'cloud.google.com/impending-node-termination',
  'aws-node-termination-handler/spot-itn',
  'aws-node-termination-handler/asg-lifecycle-termination',
  'node.cloudprovider.kubernetes.io/shutdown',
  'node.kubernetes.io/out-of-service',
]);

function platformOf(node: Pick<KubeNode, 'labels' | 'taints'>, nodeInfo: Raw): KubeNode['platform'] {
  const virtual =
    node.labels.type === 'virtual-kubelet' ||
    node.labels['eks.amazonaws.com/compute-type'] === 'fargate' ||
    node.taints.some(({ key }) => key === 'virtual-kubelet.io/provider');
  if (virtual) return 'virtual';
  const os = node.labels['kubernetes.io/os'] ?? node.labels['beta.kubernetes.io/os'] ?? text(nodeInfo.operatingSystem);
  return os?.toLowerCase() === 'windows' ? 'windows' : 'linux';
}

const taintsOf = (spec: Raw): KubeNode['taints'] =>
  records(spec.taints).flatMap((taint) => {
    const key = text(taint.key);
    return key ? { key, value: text(taint.value), effect: text(taint.effect) ?? '' } : [];
  });

function addressesOf(status: Raw): string[] {
  const addresses = records(status.addresses)
    .filter(({ type }) => type === 'InternalIP' || type === 'ExternalIP')
    .flatMap(({ address }) => text(address) ?? []);
  return [...new Set(addresses.map(normalizeAddress))];
}

export function trimNode(raw: unknown): KubeNode {
  const metadata = metadataOf(raw);
  const spec = record(record(raw).spec);
  const status = record(record(raw).status);
  const nodeInfo = record(status.nodeInfo);
  const marks = { labels: labels(metadata.labels), taints: taintsOf(spec) };
  const ready = records(status.conditions).find(({ type }) => type === 'Ready');
  return {
    name: text(metadata.name) ?? '',
    uid: text(metadata.uid),
    createdAt: time(metadata.creationTimestamp),
    labels: marks.labels,
    taints: marks.taints,
    addresses: addressesOf(status),
    ready: ready && (ready.status === 'True' || ready.status === true),
    cordoned: spec.unschedulable === true,
    leaving: Boolean(metadata.deletionTimestamp) || marks.taints.some(({ key }) => REMOVAL_TAINTS.has(key)),
    platform: platformOf(marks, nodeInfo),
    kubeletVersion: text(nodeInfo.kubeletVersion),
    kernelVersion: text(nodeInfo.kernelVersion),
    osImage: text(nodeInfo.osImage),
    containerRuntimeVersion: text(nodeInfo.containerRuntimeVersion),
    providerId: text(spec.providerID),
    bootId: text(nodeInfo.bootID),
  };
}
