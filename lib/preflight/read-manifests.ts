import { stripVTControlCharacters } from 'node:util';
import { loadAll, YAMLException } from 'js-yaml';
import { z } from 'zod';
import { InputError } from '@/lib/model/input-error';
import { portKey } from '@/lib/model/port';
import { MAX_MANIFEST_PORTS, MAX_MANIFESTS, type Manifest, type ManifestPort } from '@/lib/model/preflight';
import { decodeText } from '@/lib/model/text';
import { podPortsOf } from '@/lib/objects/pod';
import { list, metadataOf, record, text, type Raw } from '@/lib/objects/raw';
import { trimService } from '@/lib/objects/service';
import { podSpecSchema, serviceSpecSchema } from './manifest-schema';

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

function documentsOf(name: string, bytes: Uint8Array): unknown[] {
  try {
    // `json` lets a repeated key override, as it does for Helm.
    return loadAll(stripVTControlCharacters(decodeText(bytes)), null, { json: true });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // The parser's full message quotes the lines around the fault, which may be a Secret's.
    const place = error.mark ? `:${error.mark.line + 1}:${error.mark.column + 1}` : '';
    throw new InputError(`${name}${place}: broken YAML: ${error.reason}.`);
  }
}

function parsed<T>(schema: z.ZodType<T>, raw: Raw, path: string[], where: string): T {
  const result = schema.safeParse(valueAt(raw, path));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new InputError(`${where}: ${z.core.toDotPath([...path, ...issue!.path])}: ${issue!.message}.`);
}

function workloadParts(raw: Raw, path: string[], where: string): Pick<Manifest, 'claims' | 'placement'> {
  const spec = parsed(podSpecSchema, raw, path, where);
  const ports = podPortsOf(spec);
  const listed = new Set(ports.filter(({ via }) => via !== 'probe').map(portKey));
  return {
    claims: ports
      .filter((port) => port.via !== 'probe' || !listed.has(portKey(port)))
      .map(({ protocol, port, via, hostIP }): ManifestPort => ({ protocol, port, via, address: hostIP })),
    placement: {
      nodeName: spec.nodeName || undefined,
      nodeSelector: spec.nodeSelector ?? undefined,
      terms:
        spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? undefined,
      tolerations: spec.tolerations ?? undefined,
    },
  };
}

/** Undefined for a kind that takes no port. A custom kind counts as a workload if it has a pod template. */
function manifestOf(raw: Raw, place: string, namespace: string | undefined): Manifest | undefined {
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
  const parts = path
    ? workloadParts(raw, path, where)
    : {
        claims: trimService({ metadata: { name }, spec: parsed(serviceSpecSchema, raw, ['spec'], where) })?.ports ?? [],
      };
  if (parts.claims.length > MAX_MANIFEST_PORTS)
    throw new InputError(`${where} takes over ${MAX_MANIFEST_PORTS} ports, which is the limit.`);
  return { kind, name, namespace: text(metadata.namespace) ?? namespace, ...parts };
}

/** The items of a list share their place, and so may share a fault. */
const refusal = (faults: string[]) => new InputError([...new Set(faults)].join('\n'));

function objectsOf(document: unknown): Raw[] {
  if (document === null || document === undefined) return [];
  const { kind, items } = record(document);
  const isList = text(kind)?.endsWith('List') && Array.isArray(items);
  // The API's own lists name the kind once, as in PodList.
  const itemKind = isList ? text(kind)?.replace(/List$/, '') : undefined;
  const objects = Array.isArray(document) ? document : isList ? list(items) : [document];
  return objects.map((item) => ({ kind: itemKind, ...record(item) }));
}

/**
 * The workloads and Services in YAML or JSON files. Of two with one name the later counts, as when they are applied.
 * A refusal names every broken file and manifest, so that one more try is enough.
 */
export function readManifests(files: { name: string; bytes: Uint8Array }[], namespace?: string): Manifest[] {
  const manifests = new Map<string, Manifest>();
  const faults: string[] = [];
  function noting<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (faults.length === MAX_FAULTS) throw refusal([...faults, 'There are more.']);
      faults.push(error.message);
      return undefined;
    }
  }

  let objects = 0;
  for (const { name, bytes } of files) {
    for (const [index, document] of (noting(() => documentsOf(name, bytes)) ?? []).entries()) {
      for (const object of objectsOf(document)) {
        objects++;
        const manifest = noting(() => manifestOf(object, `${name}, document ${index + 1}`, namespace));
        if (manifest) manifests.set(`${manifest.kind} ${manifest.namespace} ${manifest.name}`, manifest);
        if (manifests.size > MAX_MANIFESTS)
          throw new InputError(`${name} takes the input over the limit of ${MAX_MANIFESTS} workloads and Services.`);
      }
    }
  }
  if (faults.length) throw refusal(faults);
  // An empty pipe usually means that the command before it failed.
  if (objects === 0) throw new InputError(`There is no manifest in ${files.map(({ name }) => name).join(', ')}.`);
  return [...manifests.values()];
}
