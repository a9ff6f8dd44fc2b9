import { z } from 'zod';
import { portSchema, timeSchema } from './primitives';

/** `unknown`: pasted text gives no cause, and no socket in it holds the port. */
const bindCauseSchema = z.enum(['address-in-use', 'address-unavailable', 'permission-denied', 'unknown']);

/** A lower pid in a program's own log line is usually that of its container, and means nothing on the node. */
export const MIN_HOST_PID = 300;

/** The reason that Kubernetes gives when the runtime cannot open a pod's hostPort on the node. */
export const HOST_PORT_REASON = 'FailedCreatePodSandBox';

/** A failed bind. Repeats of one error are one entry, with a count. */
export const bindErrorSchema = portSchema.extend({
  /** Normalised; `::` where the text gives none, as in `:10256`. `port` is 0 for "any port". */
  address: z.string(),
  cause: bindCauseSchema,
  source: z.enum(['event', 'log']),
  /** Only the phrase that states the error, never the whole line, which may hold secrets. */
  message: z.string(),
  count: z.int(),
  /** The program that failed, where the text tells. */
  program: z.string().optional(),
  /** What names the program, if no journal tag or event does: its wording, the line itself, the command above, or its pid. */
  programFrom: z.enum(['wording', 'line', 'command', 'pid']).optional(),
  /** What gives the port, if the error itself does not. `option` is `diagnose --port`. */
  portFrom: z.enum(['nearby-line', 'command', 'option', 'pod', 'catalog']).optional(),
  /** The error gives no cause. It counts as `address-in-use` because a socket holds the port. */
  causeInferred: z.boolean().optional(),
  /** It is from a bundle's log, and so was logged before the sockets beside it were listed. */
  beforeListing: z.boolean().optional(),
  pid: z.int().optional(),
  pod: z.object({ namespace: z.string().optional(), name: z.string() }).optional(),
  /** The Service whose NodePort or health check it was, as namespace/name. */
  service: z.string().optional(),
  /** An event's reason. */
  reason: z.string().optional(),
  lastAt: timeSchema.optional(),
});
export type BindError = z.infer<typeof bindErrorSchema>;
