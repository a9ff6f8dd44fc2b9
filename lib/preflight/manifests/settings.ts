// What a container's flags, environment and ConfigMaps say. None of it leaves the caller's machine.
import { load } from 'js-yaml';
import { NODE_ADDRESS } from '@/lib/ledger/bind-address';
import { record, records, text, type Raw } from '@/lib/objects/raw';

/** The data of a ConfigMap in the same input. */
export type ConfigMaps = (name: unknown) => Raw | undefined;
/** A setting's value, undefined where it is unset or empty. */
export type Settings = (name: string) => string | undefined;

/** Stands for a value from a Secret, or from a ConfigMap that is not in the input. */
export const UNREADABLE = '?';

const scalar = (value: unknown) => (typeof value === 'object' || value === undefined ? undefined : String(value));
const own = (raw: Raw | undefined, key: string) => (raw && Object.hasOwn(raw, key) ? raw[key] : undefined);

function environmentOf(container: Raw, configMaps: ConfigMaps) {
  const variables = new Map(records(container.env).map((variable) => [variable.name, variable]));
  return (name: string): string | undefined => {
    const variable = variables.get(name);
    if (!variable) {
      return records(container.envFrom)
        .map(({ configMapRef, prefix }) => {
          const start = text(prefix) ?? '';
          return name.startsWith(start)
            ? scalar(own(configMaps(record(configMapRef).name), name.slice(start.length)))
            : undefined;
        })
        .findLast(Boolean);
    }
    if (!variable.valueFrom) return scalar(variable.value);
    const { fieldRef, configMapKeyRef } = record(variable.valueFrom);
    if (/^status\.(host|pod)IPs?$/.test(text(record(fieldRef).fieldPath) ?? '')) return NODE_ADDRESS;
    const { name: source, key } = record(configMapKeyRef);
    const data = configMaps(source);
    return data ? scalar(own(data, text(key) ?? '')) : UNREADABLE;
  };
}

/** Go's flags take one dash or two, and their value after `=` or as the next word. */
function flagsOf(args: string[]): Map<string, string> {
  const flags = new Map<string, string>();
  for (const [index, word] of args.entries()) {
    const [, name, value] = /^--?([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const next = args[index + 1];
    if (name) flags.set(name, value ?? (next === undefined || next.startsWith('-') ? 'true' : next));
  }
  return flags;
}

const fileReader = (content: string): Settings => {
  let tree: unknown;
  try {
    tree = load(content, { json: true });
  } catch {
    // A Corefile, for one, is not YAML.
  }
  if (typeof tree === 'object')
    return (name) => scalar(name.split('.').reduce<unknown>((value, key) => own(record(value), key), tree));
  const lines = content.split('\n').map((line) => line.replace(/#.*/, '').trim().split(/\s+/));
  return (name) =>
    lines.flatMap(([key, ...values]) => (key === name ? values.filter((value) => value !== '{') : [])).join(' ') ||
    undefined;
};

/** Each value of a ConfigMap is a setting, and may be a file of settings. Of several files, those in `args` count. */
function configMapReader(data: Raw, args: string[]): Settings {
  const files = Object.entries(data).flatMap(([key, value]) =>
    typeof value === 'string' && /[\n{]/.test(value) ? { key, value } : [],
  );
  const named = files.filter(({ key }) => args.some((arg) => arg.endsWith(`/${key}`)));
  const readers = (named.length ? named : files).map(({ value }) => fileReader(value));
  return (name) =>
    scalar(own(data, name.replace(/^-+/, ''))) ??
    (name.startsWith('-') ? undefined : readers.map((read) => read(name)).find(Boolean));
}

/** `configMap` is one that the program reads without mounting it. */
export function settingsOf(
  { container, volumes, args, configMap }: { container: Raw; volumes: Raw[]; args: string[]; configMap?: string },
  configMaps: ConfigMaps,
): Settings {
  const mounted = new Set(records(container.volumeMounts).map(({ name }) => name));
  const readers = volumes
    .filter(({ name }) => mounted.has(name))
    .flatMap((volume) => [volume, ...records(record(volume.projected).sources)])
    .map((source) => record(source.configMap).name)
    .concat(configMap)
    .map(configMaps)
    .flatMap((data) => (data ? configMapReader(data, args) : []));
  const flags = flagsOf(args);
  const environment = environmentOf(container, configMaps);
  // Kubernetes expands $(NAME), a shell $NAME and ${NAME}, and a Corefile {$NAME}.
  const expand = (value: string) =>
    value.replace(
      /\$\((\w+)\)|\$\{(\w+)\}|\{\$(\w+)\}|\$(\w+)/g,
      (_, ...names: string[]) => environment(names.find(Boolean)!) ?? UNREADABLE,
    );
  return (name) => {
    const value =
      flags.get(name.replace(/^-+/, '')) ?? environment(name) ?? readers.map((read) => read(name)).find(Boolean);
    return (value && expand(value)) || undefined;
  };
}
