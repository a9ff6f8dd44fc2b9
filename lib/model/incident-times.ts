import { z } from 'zod';
import { timeSchema } from './primitives';

export const evidenceSourceSchema = z.enum(['process', 'event', 'log']);
export type EvidenceSource = z.infer<typeof evidenceSourceSchema>;

/** When a fault began and ended, on one node or in a whole group. */
export const faultTimesSchema = z.object({
  began: timeSchema,
  /** Portlight did not see it begin, so it may be older. */
  atLeast: z.boolean().optional(),
  /** What on the node gives `began`, by the node's clock. Absent where Portlight saw it first. */
  datedBy: evidenceSourceSchema.optional(),
  /** Absent while it lasts, and where its end was not seen. */
  ended: timeSchema.optional(),
  /** It ended while Portlight could not see, so it may have ended earlier. */
  atLatest: z.boolean().optional(),
  /** Without its breaks. Without `ended`, until it was last seen. */
  lastedMs: z.number(),
  /** Each time that it cleared and came back. */
  breaks: z.array(z.object({ from: timeSchema, to: timeSchema })).optional(),
});
export type FaultTimes = z.infer<typeof faultTimesSchema>;

export const memberTimesSchema = faultTimesSchema.extend({
  /** The program that needs the port is not running, and the one that took the port still has it. */
  stillHeld: z.boolean().optional(),
  deletedAt: timeSchema.optional(),
});
export type MemberTimes = z.infer<typeof memberTimesSchema>;

export const groupTimesSchema = faultTimesSchema.extend({
  /** How many of its findings are `stillHeld`. */
  stillHeld: z.int(),
  deletedNodes: z.int(),
  /** When the last of those was deleted. */
  deletedAt: timeSchema.optional(),
});
export type GroupTimes = z.infer<typeof groupTimesSchema>;

export const incidentTimesSchema = z.object({
  asOf: timeSchema,
  /** By group id. */
  groups: z.record(z.string(), groupTimesSchema),
  /** By finding id. */
  findings: z.record(z.string(), memberTimesSchema),
  /** When each of the incident's nodes that has gone was deleted. */
  deletedNodes: z.record(z.string(), timeSchema),
});
export type IncidentTimes = z.infer<typeof incidentTimesSchema>;

export const DATED_BY: Record<EvidenceSource, string> = {
  process: 'by the start of a process',
  event: 'by an event',
  log: 'by a log line',
};

export const STILL_HELD = 'The program that needs the port has exited, and the port is still taken';

const UNITS = [
  ['d', 86_400, Infinity],
  ['h', 3600, 24],
  ['m', 60, 60],
  ['s', 1, 60],
] as const;

/** Such as `1h 3m 20s` or `at least 45s`. */
export function formatLasted({ lastedMs, atLeast, ended, atLatest }: FaultTimes): string {
  const seconds = Math.round(lastedMs / 1000);
  const parts = UNITS.map(([unit, size, most]) => [Math.floor(seconds / size) % most, unit]).filter(([count]) => count);
  const mayBeLonger = atLeast || !ended;
  const bound = atLatest ? (mayBeLonger ? 'about ' : 'at most ') : mayBeLonger ? 'at least ' : '';
  return bound + (parts.map((part) => part.join('')).join(' ') || '0s');
}
