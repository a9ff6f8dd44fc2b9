import { createHash } from 'node:crypto';
import { DEMO } from '@/lib/fleet/demo';
import { KubeClient } from '@/lib/kube/client';
import { findContexts, type KubeSettings } from '@/lib/kube/config';
import { InputError } from '@/lib/model/input-error';

export type ContextFlags = {
  kubeconfig?: string;
  context?: string[];
  allContexts?: boolean;
  clusterName?: string[];
  demo?: boolean;
};
export type ChosenContext = { name: string; title: string; kube: KubeSettings; client: KubeClient };

const urlSafeName = (context: string) => context.replace(/[^\w.-]+/g, '-').replace(/^[.-]+|-+$/g, '') || 'cluster';

/** If two contexts give the same URL-safe name, each that was altered gets a hash of its own name as a suffix, so that its URL stays stable. */
export function clusterNames(contexts: string[], reserved: string[]): string[] {
  const names = contexts.map(urlSafeName);
  return contexts.map((context, index) => {
    const name = names[index]!;
    const clashes = reserved.includes(name) || (name !== context && names.indexOf(name) !== names.lastIndexOf(name));
    return clashes ? `${name}-${createHash('sha256').update(context).digest('hex').slice(0, 6)}` : name;
  });
}

/** The clusters to watch. None where there is no kubeconfig. */
export function chooseContexts({
  kubeconfig,
  context,
  allContexts,
  clusterName = [],
  demo,
}: ContextFlags): ChosenContext[] {
  const found = findContexts(kubeconfig);
  if (!found) {
    if (context || allContexts)
      throw new InputError('No kubeconfig was found, so there are no contexts. Name one with --kubeconfig.');
    return [];
  }
  const current = found.current ?? (found.contexts.length === 1 ? found.contexts[0] : undefined);
  // The current context goes first, since the first one checks tokens.
  const everyContext = [current, ...found.contexts].filter(
    (name) => name !== undefined && found.contexts.includes(name),
  );
  const wanted = [...new Set(allContexts ? everyContext : (context ?? [current]))];
  const contexts = wanted.map((name) => {
    if (found.inCluster && !context) return 'in-cluster';
    if (name !== undefined && found.contexts.includes(name)) return name;
    const problem = name === undefined ? 'has no current context' : `has no context "${name}"`;
    throw new InputError(`The kubeconfig ${problem}. Choose with --context from: ${found.contexts.join(', ')}.`);
  });

  if (clusterName.length > 0 && clusterName.length !== contexts.length) {
    throw new InputError(`Give --cluster-name once for each context, in their order: ${contexts.join(', ')}.`);
  }
  const unsafe = clusterName.find((name) => urlSafeName(name) !== name);
  if (unsafe)
    throw new InputError(`--cluster-name "${unsafe}" may hold only letters, digits, dots, dashes and underscores.`);

  const names = clusterName.length ? clusterName : clusterNames(contexts, demo ? [DEMO] : []);
  return contexts.map((title, index) => {
    const kube = { kubeconfig, context: found.inCluster ? undefined : title };
    return { name: names[index]!, title: clusterName[index] ?? title, kube, client: new KubeClient(kube) };
  });
}
