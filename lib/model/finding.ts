import { z } from 'zod';
import { portSchema, timeSchema } from './primitives';

export const FINDING_KINDS = [
  'duplicate-owner',
  'port-conflict',
  'wrong-responder',
  'probe-failing',
  'bind-failure',
  'missing-component',
  'shadowed-port',
  'stale-forward',
  'missing-forward',
  'listener-stalled',
  'unschedulable-host-port',
  'localhost-unbindable',
  'ephemeral-overlap',
  'unexpected-listener',
  'agent-silent',
] as const;
export const findingKindSchema = z.enum(FINDING_KINDS);
export type FindingKind = z.infer<typeof findingKindSchema>;

/** Worst first. */
export const SEVERITIES = ['critical', 'warning', 'info'] as const;
export const severitySchema = z.enum(SEVERITIES);
export type Severity = z.infer<typeof severitySchema>;

export const findingStateSchema = z.enum(['pending', 'open', 'silenced']);

export const evidenceSchema = z.object({
  type: z.enum([
    'socket',
    'process',
    'probe',
    'event',
    'log',
    'pod',
    'service',
    'peers',
    'setting',
    'rule',
    'heartbeat',
  ]),
  /** One self-contained line, without the count and time below. */
  text: z.string(),
  pid: z.int().optional(),
  count: z.int().optional(),
  at: timeSchema.optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** What a rule concludes. All text is plain text. */
export const verdictSchema = z.object({
  kind: findingKindSchema,
  severity: severitySchema,
  cause: z.string().optional(),
  node: z.string().nullable(),
  /** The component or claimant: with cluster, node and kind it makes the id. Never a pid or a set of ports. */
  subject: z.string(),
  /** The same for this fault on every node. See `groupId`. */
  group: z.string(),
  /** Of a port-conflict, the name of the program in the way. Of a forward, that of the program which loses its traffic. */
  holder: z.string().optional(),
  /** The catalog component that is affected. */
  component: z.string().optional(),
  ports: z.array(portSchema),
  /** Of a port-conflict: which side should give way. */
  move: z.enum(['holder', 'claimant']).optional(),
  /** Names no node, pid or pod instance, so that findings with one cause share it: "kube-proxy runs twice". */
  title: z.string(),
  summary: z.string(),
  remedy: z.string(),
  /** The shell command with which `remedy` ends, if it does. Unlike `command`, it changes the node. */
  fix: z.string().optional(),
  /** The rule of a policy that would allow it, as one line of YAML. `remedy` ends with it. */
  policyRule: z.string().optional(),
  /** A read-only shell command that confirms it, with every name quoted. */
  command: z.string().optional(),
  evidence: z.array(evidenceSchema),
  /** The component's pod is being replaced or has yet to start, so the finding stays pending for longer. */
  starting: z.boolean().optional(),
  /** It rests on the last report of an agent that has since gone silent. */
  stale: z.boolean().optional(),
});
export type Verdict = z.infer<typeof verdictSchema>;

export const findingSchema = verdictSchema.extend({
  id: z.string(),
  state: findingStateSchema,
  /** When Portlight first saw it, by the server's clock. */
  since: timeSchema.optional(),
  silence: z
    .object({ id: z.string(), reason: z.string(), author: z.string().optional(), expiresAt: timeSchema })
    .optional(),
});
export type Finding = z.infer<typeof findingSchema>;

/** The remedy's words, for where its command or policy rule is shown apart. */
export const withoutFix = ({ remedy, policyRule, fix = policyRule }: Pick<Verdict, 'remedy' | 'fix' | 'policyRule'>) =>
  fix ? remedy.slice(0, -fix.length).trimEnd() : remedy;

/** A fault needs someone's attention; an `info` finding is a note. */
export const isFault = ({ severity }: { severity: Severity }) => severity !== 'info';

export const compareSeverity = (a: { severity: Severity }, b: { severity: Severity }) =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

/** The findings of one group that are in one state, all listed. */
export const findingGroupSchema = z.object({
  key: z.string(),
  /** The first member in full. */
  example: findingSchema,
  members: z.array(z.object({ id: z.string(), node: z.string().nullable() })),
  /** The earliest of its members. */
  since: timeSchema.optional(),
});
export type FindingGroup = z.infer<typeof findingGroupSchema>;
