import type { Catalog } from '@/lib/catalog/catalog';
import { KubeClient } from '@/lib/kube/client';
import { loadAccess, type KubeSettings } from '@/lib/kube/config';
import { plural, someOf } from '@/lib/model/count';
import { InputError } from '@/lib/model/input-error';
import { ClusterReader, type ListedNode, type NodeResult, type ScanResult } from './cluster';
import { sweep } from './leftovers';
import { mapBounded, readScriptResult, type Progress } from './script-result';
import type { PodSettings } from './pod';
import { PodRunner } from './pod-runner';
import { KUBELET_DOWN, lacksRights, NOT_LINUX } from './reasons';
import { scanScript } from './script';

export type PodScanSettings = Omit<PodSettings, 'namespace'> & {
  kube: KubeSettings;
  catalog: Catalog;
  concurrency: number;
  /** By default, the context's. */
  namespace?: string;
  nodes?: string[];
  selector?: string;
};

const POD_RIGHTS = ['create pods', 'get pods', 'get pods/log', 'delete pods'];
const JOB_RIGHTS = ['create jobs', 'delete jobs'];

/** Asked first, since a pod that could be created but not deleted would stay. */
async function missingRights(client: KubeClient, namespace: string, rights: string[]): Promise<string[]> {
  const missing = rights.map(async (right) => {
    const [verb, resource, subresource] = right.split(/[ /]/);
    const resourceAttributes = { namespace, verb, resource, subresource, group: resource === 'jobs' ? 'batch' : '' };
    const body = {
      apiVersion: 'authorization.k8s.io/v1',
      kind: 'SelfSubjectAccessReview',
      spec: { resourceAttributes },
    };
    const path = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';
    const review = await client
      .request<{ status: { allowed: boolean } }>('POST', path, { body })
      .catch(() => undefined);
    return review?.status.allowed === false ? [right] : [];
  });
  return (await Promise.all(missing)).flat();
}

function choose(listed: ListedNode[] | undefined, { nodes, selector }: PodScanSettings): NodeResult[] {
  if (!listed && (!nodes || selector))
    throw new InputError('RBAC forbids you to list nodes. Name those to scan with --node.');
  if (!listed) return [...new Set(nodes)].map((name) => ({ name }));
  const matching = selector ? ` that matches ${selector}` : '';
  const unknown = nodes?.filter((name) => !listed.some(({ node }) => node.name === name)) ?? [];
  if (unknown.length > 0) throw new InputError(`The cluster has no node ${someOf(unknown)}${matching}.`);
  if (listed.length === 0) throw new InputError(`The cluster has no node${matching}.`);
  return listed
    .filter(({ node }) => nodes?.includes(node.name) ?? true)
    .map(({ node, kubeletDown }) => ({
      name: node.name,
      node,
      unseen: node.platform === 'linux' ? (kubeletDown ? KUBELET_DOWN : undefined) : NOT_LINUX[node.platform],
    }));
}

export const describePods = (pods: string, namespace: string, image: string) =>
  `The scan creates ${pods} in the namespace ${namespace}, one on each node, and deletes them again. Each runs a read-only script from the image ${image}, as root with the host's network and processes.`;

/** Looks at the cluster and creates nothing. `plan` says what `run` would create, and is absent if that is nothing. */
export async function planPodScan(given: PodScanSettings, signal: AbortSignal) {
  const access = loadAccess(given.kube);
  const namespace = given.namespace ?? access.namespace ?? 'default';
  const settings = { ...given, namespace, kube: { ...given.kube, context: access.context } };
  const client = new KubeClient(settings.kube);
  const cluster = new ClusterReader(client, signal);
  const nodes = choose(await cluster.nodes(settings.selector), settings);
  const missing = await missingRights(client, namespace, [...POD_RIGHTS, ...JOB_RIGHTS]);
  const vital = missing.filter((right) => POD_RIGHTS.includes(right));
  if (vital.length > 0) for (const node of nodes) node.unseen ??= lacksRights(vital, namespace);
  const withJobs = missing.length === 0;
  const targets = nodes.filter(({ unseen }) => !unseen);

  async function runPods(onProgress: Progress['onProgress']) {
    await sweep(client, namespace);
    const runner = new PodRunner(client, { ...settings, withJobs, script: scanScript(settings.catalog) }, signal);
    try {
      await mapBounded(targets, settings.concurrency, { signal, onProgress }, async (node) => {
        const { spec, unseen } = readScriptResult(await runner.run(node.name), settings.catalog);
        Object.assign(node, { spec, unseen });
      });
    } finally {
      const left = await runner.leftovers.close();
      const remove = `kubectl -n ${namespace} delete pods,jobs -l portlight.dev/scan=${runner.scanId}`;
      if (left > 0)
        cluster.warnings.add(`${plural(left, 'object')} of the scan may remain. To be sure, run: ${remove}`);
    }
  }

  const plan = [
    describePods(plural(targets.length, 'short-lived pod'), `${namespace} of ${access.context}`, settings.image),
    targets.length > settings.concurrency && `At most ${settings.concurrency} run at a time.`,
    withJobs && 'They belong to an idle Job, by which the cluster deletes them should this machine go away.',
  ];
  return {
    plan: targets.length > 0 ? plan.filter(Boolean).join(' ') : undefined,
    async run(onProgress: Progress['onProgress']): Promise<ScanResult> {
      try {
        if (targets.length > 0) await runPods(onProgress);
        const { scan, warnings } = await cluster.join(nodes);
        for (const node of scan.nodes) node.allPods = 'Pods' in scan.listed || undefined;
        return { scan, warnings };
      } finally {
        client.close();
      }
    },
  };
}
