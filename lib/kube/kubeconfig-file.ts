import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { load, YAMLException } from 'js-yaml';
import { InputError, messageOf } from '@/lib/model/input-error';
import { decodeText } from '@/lib/model/text';

export type Cluster = {
  server?: string;
  'tls-server-name'?: string;
  'insecure-skip-tls-verify'?: boolean;
  'certificate-authority'?: string;
  'certificate-authority-data'?: string;
  'proxy-url'?: string;
  'disable-compression'?: boolean;
  extensions?: { name: string; extension: unknown }[];
};

export type Exec = {
  apiVersion?: string;
  command?: string;
  args?: string[];
  env?: { name: string; value: string }[];
  installHint?: string;
  interactiveMode?: string;
  provideClusterInfo?: boolean;
};

export type User = {
  token?: string;
  tokenFile?: string;
  /** The JavaScript client's spelling of `tokenFile`. */
  'token-file'?: string;
  username?: string;
  password?: string;
  'client-certificate'?: string;
  'client-certificate-data'?: string;
  'client-key'?: string;
  'client-key-data'?: string;
  as?: string;
  'as-uid'?: string;
  'as-groups'?: string[];
  'as-user-extra'?: Record<string, string[]>;
  exec?: Exec;
  'auth-provider'?: object;
};

type Context = { cluster?: string; user?: string; namespace?: string };

/** Entries by name, with absolute paths. As in kubectl, an incomplete entry is an error only once it is used. */
export type Kubeconfig = {
  clusters: Map<string, Cluster>;
  users: Map<string, User>;
  contexts: Map<string, Context>;
  current?: string;
};

const PATH_FIELDS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile', 'token-file'];

type Fields = Record<string, unknown>;

function addEntries(into: Map<string, object>, file: Fields, kind: 'cluster' | 'user' | 'context', folder: string) {
  const list = file[`${kind}s`] ?? [];
  if (!Array.isArray(list)) throw new Error(`${kind}s is not a list`);
  for (const item of list as (Fields | null)[]) {
    const name = String(item?.name ?? '');
    const entry: Fields = { ...(item?.[kind] as object) };
    for (const field of PATH_FIELDS) entry[field] &&= resolve(folder, String(entry[field]));
    const exec = entry.exec as Exec | undefined;
    if (exec?.command?.includes('/')) exec.command = resolve(folder, exec.command);
    if (name && !into.has(name)) into.set(name, entry);
  }
}

/** A YAML error's own message quotes the lines around it, which may hold a credential. */
const causeOf = (error: unknown) =>
  error instanceof YAMLException ? `${error.reason} at line ${(error.mark?.line ?? 0) + 1}` : messageOf(error);

/** Merges as kubectl does: the first file to define a name wins. */
export function readKubeconfigs(paths: string[]): Kubeconfig {
  const merged: Kubeconfig = { clusters: new Map(), users: new Map(), contexts: new Map() };
  for (const path of paths) {
    try {
      const file = (load(decodeText(readFileSync(path))) ?? {}) as Fields;
      if (typeof file !== 'object' || Array.isArray(file)) throw new Error('it is not a YAML mapping');
      for (const kind of ['cluster', 'user', 'context'] as const)
        addEntries(merged[`${kind}s`], file, kind, dirname(resolve(path)));
      merged.current ||= String(file['current-context'] ?? '') || undefined;
    } catch (error) {
      throw new InputError(`Cannot read the kubeconfig ${path}: ${causeOf(error)}`);
    }
  }
  return merged;
}

/** A certificate or key, which a kubeconfig gives as a file or inline in base64. */
export const readPem = (file?: string, data?: string) =>
  data ? Buffer.from(data, 'base64').toString() : file ? readFileSync(file, 'utf8') : undefined;

export const authorityOf = (cluster: Cluster) =>
  readPem(cluster['certificate-authority'], cluster['certificate-authority-data']);
