export const SCAN_LABEL = 'portlight.dev/scan';
/** After this time, any later scan deletes the pod. */
export const EXPIRES = 'portlight.dev/expires';
const CONTAINER = 'scan';

export type PodSettings = { namespace: string; image: string; timeoutMs: number };
export type OwnerReference = { apiVersion: string; kind: string; name: string; uid: string };

export const podsPath = (namespace: string) => `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods`;
export const labelsOf = (scanId: string) => ({ 'app.kubernetes.io/name': 'portlight-scan', [SCAN_LABEL]: scanId });

/** It has the agent's privileges and no more. With `nodeName` it needs no scheduler, and ignores cordons. */
export function scanPod(
  {
    name,
    node,
    scanId,
    script,
    owner,
  }: { name: string; node: string; scanId: string; script: string; owner?: OwnerReference },
  { image, timeoutMs }: PodSettings,
) {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name,
      labels: labelsOf(scanId),
      annotations: {
        [EXPIRES]: new Date(Date.now() + 2 * timeoutMs).toISOString(),
        // Before Kubernetes 1.30 there is no appArmorProfile.
        [`container.apparmor.security.beta.kubernetes.io/${CONTAINER}`]: 'unconfined',
      },
      ownerReferences: owner && [owner],
    },
    spec: {
      nodeName: node,
      hostNetwork: true,
      hostPID: true,
      dnsPolicy: 'Default',
      restartPolicy: 'Never',
      tolerations: [{ operator: 'Exists' }],
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      activeDeadlineSeconds: Math.ceil((2 * timeoutMs) / 1000),
      // So that deleting it never waits for a kubelet that is down.
      terminationGracePeriodSeconds: 0,
      containers: [
        {
          name: CONTAINER,
          image,
          imagePullPolicy: 'IfNotPresent',
          // kubelet reads `$$` as one dollar sign.
          command: ['sh', '-c', script.split('$$').join('$$$$')],
          // Requests of 0 let it onto a full node. They are stated because a ResourceQuota may refuse a pod without them.
          resources: { requests: { cpu: '0', memory: '0' }, limits: { cpu: '1', memory: '256Mi' } },
          securityContext: {
            runAsUser: 0,
            runAsGroup: 0,
            allowPrivilegeEscalation: false,
            readOnlyRootFilesystem: true,
            capabilities: { drop: ['ALL'], add: ['SYS_PTRACE', 'DAC_READ_SEARCH'] },
            seccompProfile: { type: 'RuntimeDefault' },
            appArmorProfile: { type: 'Unconfined' },
            seLinuxOptions: { type: 'spc_t' },
          },
        },
      ],
    },
  };
}
