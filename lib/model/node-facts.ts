import type { Labels } from './names';
import type { NodeView } from './node-view';
import type { KubeNode, Pod } from './objects';
import { workloadKey } from './workload';

/** The versions in a Node's status, each with its name in a sentence. */
export const VERSION_NAMES = {
  osImage: 'OS image',
  kernelVersion: 'kernel',
  containerRuntimeVersion: 'runtime',
  kubeletVersion: 'kubelet',
} as const;
export type Version = keyof typeof VERSION_NAMES;
export const VERSIONS = Object.keys(VERSION_NAMES) as Version[];

/** One pod that uses the node's network or a hostPort. `workload` is namespace/name. */
export type PodFacts = { workload: string; images: string[]; revision?: string };

/** What a node is and what it runs, without its sockets. A field that is absent is unknown. */
export type NodeFacts = Pick<KubeNode, Version | 'providerId' | 'bootId'> & { labels?: Labels; pods?: PodFacts[] };

export type FactsVisitor = (node: string, facts: NodeFacts) => unknown;

/** The table of `kubectl get nodes` shows a node's roles, and none of its other labels. */
const isRole = (label: string) => label.startsWith('node-role.kubernetes.io/');

/** Nothing for a pod whose images are unknown. */
export function podFactsOf(pod: Pod): PodFacts[] {
  const images = pod.containers.flatMap(({ image }) => image ?? []);
  return images.length ? [{ workload: workloadKey(pod), images, revision: pod.revision }] : [];
}

export function factsOf({ node, pods, sight, scannedAt }: NodeView): NodeFacts {
  if (!node && pods.length === 0) return {};
  const withImages = pods.flatMap(podFactsOf);
  // A paste may leave out a node's pods or labels, so there it means nothing that it has none.
  const isWhole = sight === 'live' || sight === 'stale' || sight === 'unconfirmed' || scannedAt !== undefined;
  return {
    osImage: node?.osImage,
    kernelVersion: node?.kernelVersion,
    containerRuntimeVersion: node?.containerRuntimeVersion,
    kubeletVersion: node?.kubeletVersion,
    providerId: node?.providerId,
    bootId: node?.bootId,
    labels: node && (isWhole || !Object.keys(node.labels).every(isRole)) ? node.labels : undefined,
    pods: withImages.length > 0 || (isWhole && pods.length === 0) ? withImages : undefined,
  };
}

export type NamedFact = { name: string; value: string; isId?: boolean };

/** All but the labels, which have a filter of their own. */
export function listFacts({ pods = [], providerId, bootId, ...versions }: NodeFacts): NamedFact[] {
  const facts: NamedFact[] = [];
  const add = (name: string, value: string | undefined, isId?: boolean) => value && facts.push({ name, value, isId });
  for (const version of VERSIONS) add(VERSION_NAMES[version], versions[version]);
  add('provider id', providerId, true);
  add('boot id', bootId, true);
  for (const { workload, images, revision } of pods) {
    for (const image of images) add('image', image);
    add(`revision of ${workload}`, revision, true);
  }
  return facts;
}

/** "node-problem-detector v0.8.21" for registry.k8s.io/node-problem-detector/node-problem-detector:v0.8.21. */
export function shortImage(image: string): string {
  const [reference = '', digest] = image.split('@');
  const [name, tag] = reference.slice(reference.lastIndexOf('/') + 1).split(':');
  const version = tag ?? digest?.slice(0, 'sha256:'.length + 12);
  return version ? `${name} ${version}` : name!;
}
