import { z } from 'zod';
import { Catalog } from '@/lib/catalog/catalog';
import { InputError } from '@/lib/model/input-error';
import { PROTOCOLS } from '@/lib/model/port';
import { MAX_MANIFEST_PORTS, MAX_MANIFESTS, type Manifest } from '@/lib/model/preflight';
import { metadataOf, record, text, type Raw } from '@/lib/objects/raw';
import { trimService } from '@/lib/objects/service';
import { acceptedPorts } from './annotations';
import { documentsOf, objectsOf } from './documents';
import { podSpecSchema, serviceSpecSchema } from './manifest-schema';
import { portsOfPod, type PodContext } from './pod-ports';

const MAX_FAULTS = 20;
const TEMPLATE = ['spec', 'template', 'spec'];
const POD_SPEC_PATHS = new Map([
  ['Pod', ['spec']],
  ['CronJob', ['spec', 'jobTemplate', ...TEMPLATE]],
  ...['DaemonSet', 'Deployment', 'StatefulSet', 'ReplicaSet', 'ReplicationController', 'Job'].map(
    (kind) => [kind, TEMPLATE] as const,
  ),
]);

const valueAt = (raw: Raw, path: string[]) => path.reduce<unknown>((value, key) => record(value)[key], raw);

function parsed<T>(schema: z.ZodType<T>, raw: Raw, path: string[], where: string): T {
  const result = schema.safeParse(valueAt(raw, path));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new InputError(`${where}: ${z.core.toDotPath([...path, ...issue!.path])}: ${issue!.message}.`);
}

function workloadParts(raw: Raw, path: string[], context: PodContext) {
  const spec = parsed(podSpecSchema, raw, path, context.where);
  return {
    ...portsOfPod(spec, context),
    placement: {
      nodeName: spec.nodeName || undefined,
      nodeSelector: spec.nodeSelector ?? undefined,
      terms:
        spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? undefined,
      tolerations: spec.tolerations ?? undefined,
    },
  };
}

function serviceParts(name: string, spec: z.infer<typeof serviceSpecSchema>) {
  const isBalanced = spec.type === 'LoadBalancer';
  const allocates = spec.type === 'NodePort' || (isBalanced && spec.allocateLoadBalancerNodePorts !== false);
  const lacking = (allocates && spec.ports?.filter(({ nodePort }) => !nodePort)) || [];
  const lacksHealthCheck = isBalanced && spec.externalTrafficPolicy === 'Local' && !spec.healthCheckNodePort;
  const unallocated = PROTOCOLS.filter(
    (each) =>
      (each === 'tcp' && lacksHealthCheck) ||
      lacking.some(({ protocol }) => (protocol || 'tcp').toLowerCase() === each),
  );
  return {
    claims: trimService({ metadata: { name }, spec })?.ports ?? [],
    ...(unallocated.length > 0 && { unallocated }),
  };
}

type Input = Pick<PodContext, 'catalog' | 'configMaps'> & { namespace?: string };

/** Undefined for a kind that takes no port. A custom kind counts as a workload if it has a pod template. */
function manifestOf(raw: Raw, place: string, { namespace, ...input }: Input): Manifest | undefined {
  const kind = text(raw.kind);
  if (!kind) throw new InputError(`${place} has no kind, so it is not a Kubernetes manifest.`);
  const isService = kind === 'Service' && (raw.apiVersion ?? 'v1') === 'v1';
  const isCustom = !isService && valueAt(raw, [...TEMPLATE, 'containers']) !== undefined;
  const isBuiltIn = !text(raw.apiVersion)?.includes('.');
  const path = isCustom ? TEMPLATE : isBuiltIn ? POD_SPEC_PATHS.get(kind) : undefined;
  if (!isService && !path) return undefined;

  const metadata = metadataOf(raw);
  const name = text(metadata.name) ?? text(metadata.generateName);
  if (!name)
    throw new InputError(`${place}: this ${kind} has no metadata.name as text. If it is a template, render it first.`);
  const where = `${place} (${kind} ${name})`;
  // Most charts take annotations only for their pods.
  const template = path && valueAt(raw, [...path.slice(0, -1), 'metadata', 'annotations']);
  const annotations = { ...record(template), ...record(metadata.annotations) };
  const parts = path
    ? workloadParts(raw, path, { ...input, annotations, where })
    : serviceParts(name, parsed(serviceSpecSchema, raw, ['spec'], where));
  if (parts.claims.length > MAX_MANIFEST_PORTS)
    throw new InputError(`${where} takes over ${MAX_MANIFEST_PORTS} ports, which is the limit.`);
  return {
    kind,
    name,
    namespace: text(metadata.namespace) ?? namespace,
    ...parts,
    accepted: acceptedPorts(annotations, where),
  };
}

/** The items of a List are in one document, so their messages may be the same. */
const refusal = (faults: string[]) => new InputError([...new Set(faults)].join('\n'));

/**
 * The workloads and Services in YAML or JSON files. Of two with one name the later counts, as when they are applied.
 * A refusal names every broken file and manifest, so that one more try is enough.
 */
export function readManifests(
  files: { name: string; bytes: Uint8Array }[],
  namespace?: string,
  catalog = new Catalog(),
): Manifest[] {
  const manifests = new Map<string, Manifest>();
  const faults: string[] = [];
  function orNoteFault<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (faults.length === MAX_FAULTS) throw refusal([...faults, 'There are more.']);
      faults.push(error.message);
      return undefined;
    }
  }

  const objects = files.flatMap(({ name, bytes }) =>
    (orNoteFault(() => documentsOf(name, bytes)) ?? []).flatMap((document, index) =>
      (orNoteFault(() => objectsOf(document, name)) ?? []).map((raw) => ({
        raw,
        name,
        place: `${name}, document ${index + 1}`,
      })),
    ),
  );
  const keyOf = (inNamespace: unknown, name: unknown) => `${text(inNamespace) ?? namespace}/${text(name)}`;
  const configMaps = new Map(
    objects.flatMap(({ raw }) =>
      raw.kind === 'ConfigMap' ? [[keyOf(metadataOf(raw).namespace, metadataOf(raw).name), record(raw.data)]] : [],
    ),
  );
  for (const { raw, name, place } of objects) {
    const beside = (wanted: unknown) =>
      configMaps.get(keyOf(metadataOf(raw).namespace, wanted)) ?? configMaps.get(keyOf(undefined, wanted));
    const manifest = orNoteFault(() => manifestOf(raw, place, { namespace, catalog, configMaps: beside }));
    if (manifest) manifests.set(`${manifest.kind} ${manifest.namespace} ${manifest.name}`, manifest);
    if (manifests.size > MAX_MANIFESTS)
      throw new InputError(`${name} takes the input over the limit of ${MAX_MANIFESTS} workloads and Services.`);
  }
  if (faults.length) throw refusal(faults);
  // An empty pipe usually means that the command before it failed.
  if (objects.length === 0)
    throw new InputError(`There is no manifest in ${files.map(({ name }) => name).join(', ')}.`);
  return [...manifests.values()];
}
