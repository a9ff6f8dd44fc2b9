import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { followFile, readConfigFile, type Follower } from '@/lib/config/config-file';
import { list, YamlFile } from '@/lib/config/yaml-file';
import { EXPOSURES } from '@/lib/model/address-exposure';
import { formatCount } from '@/lib/model/count';
import { InputError, messageOf } from '@/lib/model/input-error';
import { parseLabelSelector } from '@/lib/model/label-selector';
import { MAX_POLICY_RULES, MAX_RULE_PORTS, policyRuleSchema, type PolicyFile } from '@/lib/model/policy';
import { parsePolicyPort } from '@/lib/model/policy-port';
import { Policy } from './policy';

const PORT_HELP = 'Write 10250, 8472/udp, 30000-32767 or ephemeral, between 1 and 65535';
const OWNER_HELP = 'expected one component, process, systemd unit or namespace/workload. Leave it out for any owner';
const NODES_HELP = 'expected a label selector such as pool=edge. Leave it out for every node';
const DATE_HELP = 'expected a date such as 2027-03-01';

/** The catalog file's long form, `{port: 53, protocol: udp}`, is read as its short one. */
const longPort = z.strictObject({ port: z.union([z.number(), z.string()]), protocol: z.string().optional() });

const portSchema = z.unknown().transform((value, context) => {
  const long = longPort.safeParse(value).data;
  const text = long ? [long.port, long.protocol ?? []].flat().join('/') : value;
  const port = (typeof text === 'string' || typeof text === 'number') && parsePolicyPort(String(text));
  if (!port) context.addIssue(`${JSON.stringify(value)} is not a port. ${PORT_HELP}`);
  return port || z.NEVER;
});

const selectorSchema = z
  .string(NODES_HELP)
  .trim()
  .regex(/\w/, NODES_HELP)
  .superRefine((text, context) => {
    try {
      parseLabelSelector(text);
    } catch (error) {
      context.addIssue(messageOf(error));
    }
  });

const ruleSchema = z.strictObject(
  {
    owner: z.string(OWNER_HELP).min(1, OWNER_HELP).optional(),
    ports: z
      .preprocess((value) => (typeof value === 'string' ? value.split(',') : (value ?? [])), list(portSchema))
      .refine(({ length }) => length > 0, `a rule needs at least one. ${PORT_HELP}`)
      .refine(({ length }) => length <= MAX_RULE_PORTS, `a rule takes at most ${formatCount(MAX_RULE_PORTS)}`),
    exposure: z
      .string('expected loopback, private or any')
      .toLowerCase()
      .pipe(z.enum(EXPOSURES, 'expected loopback, private or any'))
      .default('any'),
    nodes: selectorSchema.optional(),
    reason: z
      .union([z.string(), z.number()], 'expected text. Put it in quotes')
      .nullish()
      .transform((reason) => String(reason ?? '').trim() || undefined),
    expires: z
      .string(DATE_HELP)
      .refine((text) => policyRuleSchema.shape.expires.safeParse(text).success, DATE_HELP)
      .optional(),
  },
  'expected a rule, such as "- ports: [10250]"',
);

const RULES_HELP = 'expected "rules:" and a list below it';
const fileSchema = z.strictObject(
  {
    loopback: z.literal('strict', 'expected strict. Leave it out, and loopback listeners need no rule').optional(),
    rules: z
      .array(ruleSchema, RULES_HELP)
      .max(MAX_POLICY_RULES, `a policy takes at most ${formatCount(MAX_POLICY_RULES)}`)
      .nullable(),
  },
  RULES_HELP,
);

export function parsePolicy(name: string, bytes: Uint8Array): PolicyFile {
  const file = new YamlFile(name, bytes, {
    what: 'policy',
    start: /^\s*(?:rules:|loopback\b)/i,
    ifEmpty: 'portlight policy generate writes a first policy.',
  });
  // YAML reads `nodes: !spot` as a tag on an empty value.
  const tag = file.document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (tag) throw new InputError(file.placed(tag.pos[0], 'put a value that begins with ! in quotes'));
  const { loopback, rules } = file.read(fileSchema);
  return {
    strict: loopback === 'strict',
    rules: (rules ?? []).map((rule, index) => ({ line: file.lineOf(['rules', index]), ...rule })),
  };
}

/** As it stands now. Without a file there is no policy. */
export async function loadPolicy(path: string | undefined): Promise<Policy | undefined> {
  return path === undefined
    ? undefined
    : new Policy(parsePolicy(path, await readConfigFile(path, 'policy')), Date.now());
}

const isSame = (a: Policy | undefined, b: Policy | undefined) => isDeepStrictEqual(a?.file, b?.file);

export const followPolicy = (
  path: string | undefined,
  current: Policy | undefined,
  follower: Follower<Policy | undefined>,
) => followFile(path, { current, load: loadPolicy, isSame }, follower);
