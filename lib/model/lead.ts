import { z } from 'zod';

/** Something that a group's nodes have and their healthy peers mostly lack, beyond what chance would explain. */
export const leadSchema = z.object({
  /** `image`, `osImage`, `kernelVersion`, `containerRuntimeVersion`, `kubeletVersion`, `provider`, `revision:NAMESPACE/WORKLOAD` or `label:KEY`. */
  attribute: z.string(),
  /** `<none>` for a label that the nodes lack. */
  value: z.string(),
  /** How many of the group's nodes have the value, and how many healthy ones. */
  faulty: z.int(),
  healthy: z.int(),
  /** How many of each were compared: those on which the attribute is known. */
  faultyTotal: z.int(),
  healthyTotal: z.int(),
  /** The healthy nodes are those of the faulty ones' pools, or of the whole cluster. */
  among: z.enum(['pool', 'cluster']),
  /** Of an image or a revision, as namespace/name. */
  workload: z.string().optional(),
  /** "4 of 4 run node-problem-detector v0.8.21; 0 of 10 healthy nodes do". Plain text from the cluster. */
  text: z.string(),
});
export type Lead = z.infer<typeof leadSchema>;

export const IMAGE = 'image';
export const PROVIDER = 'provider';
export const REVISION = 'revision:';
export const LABEL = 'label:';
/** No label can have this value. */
export const NO_LABEL = '<none>';

/** The filter that chooses every node with a lead's value. There is none for a provider. */
export function filterOfLead({ attribute, value }: Lead): Record<string, string> | undefined {
  if (attribute === PROVIDER) return undefined;
  if (!attribute.startsWith(LABEL)) return { fact: value };
  const key = attribute.slice(LABEL.length);
  return { selector: value === NO_LABEL ? `!${key}` : `${key}=${value}` };
}
