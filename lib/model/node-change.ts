import { z } from 'zod';
import { VERSION_NAMES, type Version } from './node-facts';

/** Routine work on a node, which is what most often causes a fault. */
export const nodeChangeSchema = z.object({
  /** `new-version`: a node joined with a version that no other had, as when a cloud replaces nodes to upgrade them. */
  type: z.enum(['reboot', 'upgrade', 'new-version', 'rollout']),
  /** Which version, such as `kernelVersion`, or the workload of a rollout, as namespace/name. */
  subject: z.string().optional(),
  /** A version, images, or "revision HASH". A rollout has no `before` where the workload is new on the node. */
  before: z.string().optional(),
  after: z.string().optional(),
});
export type NodeChange = z.infer<typeof nodeChangeSchema>;

export function describeChange({ type, subject = '', before, after }: NodeChange): string {
  if (type === 'reboot') return 'Reboot';
  const name = type === 'rollout' ? subject : VERSION_NAMES[subject as Version];
  if (type === 'new-version') return `First node with ${name} ${after}`;
  return before ? `${name}: ${before} → ${after}` : `${name} arrived, with ${after}`;
}
