import { z } from 'zod';
import { list } from '@/lib/config/yaml-file';
import { PROTOCOLS } from '@/lib/model/port';

const PORT_HELP = 'expected a port from 1 to 65535, written 9000, 8125/udp or {port: 9000, scope: loopback}';
const PORT_TEXT = /^(?:(tcp|udp|sctp) ?\/ ?)?(\d+)(?: ?\/ ?(tcp|udp|sctp))?$/i;

const portNumber = z.int(PORT_HELP).min(1, PORT_HELP).max(65535, PORT_HELP);
const name = z.string().regex(/^\S(?:.{0,98}\S)?$/, 'expected a name of 1 to 100 characters');

/** Lets `value` be the short way to write `{[key]: value}`. */
const short = (key: string) => (value: unknown) =>
  typeof value === 'object' && !Array.isArray(value) ? value : { [key]: value };

function expandPort(value: unknown) {
  const entry = short('port')(value) as { port?: unknown } | null;
  const match = typeof entry?.port === 'string' && PORT_TEXT.exec(entry.port);
  return match ? { protocol: match[1] ?? match[3], ...entry, port: Number(match[2]) } : entry;
}

const portSchema = z.preprocess(
  expandPort,
  z.strictObject({
    port: portNumber,
    protocol: z.string().toLowerCase().pipe(z.enum(PROTOCOLS)).default('tcp'),
    scope: z.enum(['loopback', 'link-local']).optional(),
    optional: z.boolean().optional(),
    setting: name.optional(),
    portFrom: list(name).optional(),
    addressFrom: list(name).optional(),
    when: z.record(name, list(z.union([z.string(), z.number(), z.boolean()]).transform(String))).optional(),
    kernel: z.boolean().optional(),
  }),
);

const probeSchema = z.strictObject({
  port: z.preprocess((value) => (typeof value === 'string' ? Number(value) : value), portNumber),
  path: z.string().regex(/^\/[!-~]{0,200}$/, 'expected a path such as /healthz'),
  tls: z.boolean().optional(),
  reply: z
    .preprocess(short('text'), z.strictObject({ text: list(z.string()).optional(), keys: list(z.string()).optional() }))
    .optional(),
  informational: z.boolean().optional(),
});

const entrySchema = z.strictObject({
  name,
  processes: list(
    name.refine((text) => !text.includes('/'), "expected an executable's name, without its folder"),
  ).optional(),
  commonNames: list(name).optional(),
  images: list(name).optional(),
  configMap: name.optional(),
  source: z.string().optional(),
  nameOnly: z.boolean().optional(),
  ports: list(portSchema).optional(),
  probes: list(probeSchema).optional(),
  singleton: z.literal(['process', 'container', true, false]).optional(),
  mayRunTwice: z.boolean().optional(),
  cni: z.boolean().optional(),
  expected: z.literal(['peers', 'every-node', false]).optional(),
  embeds: list(name).optional(),
  replaces: list(name).optional(),
  replacesOnlyOnPort: z.boolean().optional(),
  disabled: z.boolean().optional(),
});
export type CatalogEntry = z.infer<typeof entrySchema>;

export const catalogFileSchema = z.strictObject(
  { components: z.array(entrySchema, 'expected a list, each entry beginning with "- name:"').nullish() },
  'expected "components:" and a list below it',
);
