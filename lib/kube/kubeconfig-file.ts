import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { load, YAMLException } from 'js-yaml';
import { InputError, messageOf } from '@/lib/model/input-error';
import { decodeText } from '@/lib/model/text';

type RawUser = { name?: string; user?: { tokenFile?: string; exec?: { command?: string } } };

/** `tokenFiles` is by user name: KubeConfig itself drops that field. */
export type Kubeconfig = { config: KubeConfig; tokenFiles: Map<string, string> };

function readOne(path: string): Kubeconfig {
  const folder = dirname(resolve(path));
  const raw = load(decodeText(readFileSync(path))) ?? {};
  if (typeof raw !== 'object' || Array.isArray(raw)) throw new Error('it is not a YAML mapping');

  const tokenFiles = new Map<string, string>();
  for (const { name, user } of (raw as { users?: RawUser[] }).users ?? []) {
    if (name && user?.tokenFile) tokenFiles.set(name, resolve(folder, user.tokenFile));
    if (user?.exec?.command?.includes('/')) user.exec.command = resolve(folder, user.exec.command);
  }
  const config = new KubeConfig();
  config.loadFromString(JSON.stringify(raw));
  config.makePathsAbsolute(folder);
  return { config, tokenFiles };
}

/** A YAML error's own message quotes the lines around it, which may hold a credential. */
const causeOf = (error: unknown) =>
  error instanceof YAMLException ? `${error.reason} at line ${(error.mark?.line ?? 0) + 1}` : messageOf(error);

/** Merges as kubectl does: the first file to define a name wins. KubeConfig's own merge throws on a repeated name. */
export function readKubeconfigs(paths: string[]): Kubeconfig {
  const files = paths.map((path) => {
    try {
      return readOne(path);
    } catch (error) {
      throw new InputError(`Cannot read the kubeconfig ${path}: ${causeOf(error)}`);
    }
  });
  const firstByName = <T extends { name: string }>(pick: (config: KubeConfig) => T[]) =>
    files
      .flatMap(({ config }) => pick(config))
      .filter((entry, index, all) => all.findIndex(({ name }) => name === entry.name) === index);

  const config = new KubeConfig();
  config.loadFromOptions({
    clusters: firstByName((file) => file.clusters),
    users: firstByName((file) => file.users),
    contexts: firstByName((file) => file.contexts),
    currentContext: files.find((file) => file.config.currentContext)?.config.currentContext ?? '',
  });
  const tokenFiles = files.flatMap((file) =>
    [...file.tokenFiles].filter(([name]) => config.getUser(name) === file.config.getUser(name)),
  );
  return { config, tokenFiles: new Map(tokenFiles) };
}
