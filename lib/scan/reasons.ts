// Why a node was not seen. Each gives the cause and then what to do. It names no pod, so nodes with one cause share one text.
import { problemOf } from '@/lib/cluster/problem';
import type { KubeError } from '@/lib/kube/client';
import { record, records, text, type Raw } from '@/lib/objects/raw';
import type { PodSettings } from './pod';

const BY_SSH = 'use portlight scan --ssh HOST, or run the script of --print-script there';
const IMAGE_FAULTS = /^(ErrImage|ImagePull|InvalidImageName|ImageInspect|RegistryUnavailable|SignatureValidation)/;

const detail = (message = '') =>
  message
    .replace(/^pods? "[^"]*" is forbidden: /, '')
    .replace(/portlight-scan-[\w-]+/g, 'portlight-scan')
    .slice(0, 400)
    .trim()
    .replace(/\.$/, '');

export const NOT_LINUX = {
  windows: 'It runs Windows, and the scan reads only Linux. Look there with Get-NetTCPConnection -State Listen.',
  virtual: 'It is a virtual node, which has no host to read. Leave it out with --selector.',
};

export const KUBELET_DOWN = `Its kubelet is down or cannot reach the API server, so no pod starts there. To see why, ${BY_SSH}.`;

export const lacksRights = (rights: string[], namespace: string) =>
  `RBAC forbids you to ${rights.join(', ')} in the namespace ${namespace}. Choose with -n a namespace in which you may, ask for the Role in docs/scan.md, or ${BY_SSH}.`;

export const isOverQuota = ({ status, message }: KubeError) => status === 403 && message.includes('exceeded quota');

export function whyRefused(error: KubeError, server: string, { namespace }: PodSettings): string {
  const { status = 0, message } = error;
  const another = 'Choose another namespace with -n, such as kube-system';
  if (message.includes('violates PodSecurity'))
    return `Pod Security in the namespace ${namespace} refuses a pod with the host's network and processes. ${another}, label one pod-security.kubernetes.io/enforce=privileged, or ${BY_SSH}.`;
  if (status === 403 && message.includes('quota'))
    return `A ResourceQuota in the namespace ${namespace} refuses the pod: ${detail(message)}. ${another}, or raise the quota.`;
  if (status === 403 && message.includes('cannot create resource')) return lacksRights(['create pods'], namespace);
  if (status === 404) return `There is no namespace ${namespace}. ${another}.`;
  if ([400, 403, 422].includes(status))
    return `The cluster refuses the pod: ${detail(message)}. ${another}, or ${BY_SSH}.`;
  return problemOf(error, server).message;
}

export const whyNoLog = ({ message }: KubeError) =>
  `The pod ran, but its log cannot be read: ${detail(message)}. Check that kubectl logs works for this node, or ${BY_SSH}.`;

const stateOf = (status: Raw) => record(records(status.containerStatuses)[0]?.state);

/** Undefined while the pod may still succeed. */
export function whyFailed(status: Raw, { image }: PodSettings): string | undefined {
  const { waiting, terminated } = stateOf(status);
  const { reason = status.reason, message = status.message, exitCode } = record(waiting ?? terminated);
  const cause = [text(reason), detail(text(message)), exitCode && `exit code ${exitCode}`].filter(Boolean).join(': ');
  if (IMAGE_FAULTS.test(text(reason) ?? ''))
    return `The node cannot pull the image ${image} (${cause}). Name a BusyBox image in a registry that it can reach with --image.`;
  if (status.phase !== 'Failed' && !/^(Create|Run)Container.*Error$/.test(text(reason) ?? '')) return undefined;
  return terminated || waiting
    ? `The pod failed (${cause}). Check that ${image} has BusyBox for this node's architecture, or ${BY_SSH}.`
    : `Its kubelet rejects the pod (${cause}). Make room on the node, or ${BY_SSH}.`;
}

export function whyLate(status: Raw, { timeoutMs }: PodSettings): string {
  const within = `within ${timeoutMs / 1000} s`;
  const { running, waiting } = stateOf(status);
  if (running) return `The script did not finish ${within}. Raise --timeout.`;
  return waiting
    ? `The pod did not start ${within} (${text(record(waiting).reason) ?? 'waiting'}): the image may be slow to pull, or the container runtime stuck. Raise --timeout, or ${BY_SSH}.`
    : `Its kubelet did not take up the pod ${within}, and may be down. To see why, ${BY_SSH}.`;
}
