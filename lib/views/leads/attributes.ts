import { IMAGE, LABEL, NO_LABEL, PROVIDER, REVISION } from '@/lib/model/lead';
import { shortImage, VERSION_NAMES, VERSIONS, type NodeFacts, type Version } from '@/lib/model/node-facts';

/** The part of a node's facts that an attribute comes from. It is known or unknown as a whole. */
export type Source = Version | 'providerId' | 'pods' | 'labels';
/** Equally good leads come in this order. */
export const SOURCES: Source[] = [...VERSIONS, 'pods', 'providerId', 'labels'];

type Visit = (source: Source, attribute: string, value: string, workload?: string) => unknown;

/** What a node may share with others. A value comes twice if two of its pods have it. */
export function forEachSoftware(facts: NodeFacts, visit: Visit) {
  for (const { workload, images, revision } of facts.pods ?? []) {
    for (const image of images) visit('pods', IMAGE, image, workload);
    if (revision) visit('pods', REVISION + workload, revision, workload);
  }
  for (const version of VERSIONS) if (facts[version]) visit(version, version, facts[version]);
  // A provider id names one machine. Its scheme tells a cloud's machines from others in the same cluster.
  const scheme = facts.providerId?.match(/^([^:/]+):\/\//)?.[1];
  if (scheme) visit('providerId', PROVIDER, scheme);
}

/** What nodes with this value do: "run kernel 6.1.0". `isAmbiguous` is set where another image has the same short name. */
export function describeValue(attribute: string, value: string, isAmbiguous: boolean): [verb: string, rest: string] {
  if (attribute === IMAGE) return ['run', isAmbiguous ? value : shortImage(value)];
  if (attribute === PROVIDER) return ['run', `on ${value}`];
  if (attribute.startsWith(REVISION)) return ['run', `revision ${value} of ${attribute.slice(REVISION.length)}`];
  if (!attribute.startsWith(LABEL)) return ['run', `${VERSION_NAMES[attribute as Version]} ${value}`];
  const key = attribute.slice(LABEL.length);
  return value === NO_LABEL ? ['lack', `the label ${key}`] : ['carry', `the label ${value ? `${key}=${value}` : key}`];
}
