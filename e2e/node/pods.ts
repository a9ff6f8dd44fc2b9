import { AGENT_IMAGE } from '@/e2e/kubelet/images';
import { NODE } from '@/e2e/kubelet/cluster';
import type { KubeObject } from '@/e2e/lab/admin-client';
import type { Stranger } from '@/e2e/lab/stranger';

export const HOST_PORT = 8080;
export const NODE_PORT = 30080;

/** Every pod takes the agent's image, so that the machine has to unpack only one, and its program from /lab. */
function pod(namespace: string, name: string, container: object, spec: object = {}): KubeObject {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace, labels: { app: name } },
    spec: {
      nodeName: NODE,
      hostNetwork: true,
      terminationGracePeriodSeconds: 0,
      automountServiceAccountToken: false,
      containers: [{ name, image: AGENT_IMAGE, volumeMounts: [{ name: 'lab', mountPath: '/lab' }], ...container }],
      volumes: [{ name: 'lab', hostPath: { path: '/lab' } }],
      ...spec,
    },
  };
}

const stranger = (stranger: Stranger) => ['node', '/lab/stranger.mjs', JSON.stringify(stranger)];

export const kubeProxyCommand = (folder = 'bin') => [
  `/lab/${folder}/kube-proxy`,
  '--kubeconfig=/lab/kube-proxy.conf',
  '--proxy-mode=iptables',
  '--conntrack-max-per-core=0',
];

/** A static pod, as under kOps. */
export const kubeProxyPod = (folder?: string) =>
  pod('kube-system', 'kube-proxy', {
    command: kubeProxyCommand(folder),
    resources: { requests: { cpu: '100m' } },
    securityContext: { privileged: true, runAsUser: 0 },
  });

/** It runs as the image's user under the runtime's AppArmor profile. Being Guaranteed, it has no class in its cgroup. */
export const listenerPod = pod('default', 'listener', {
  command: stranger({ name: 'listener', listen: [{ port: 8123 }, { port: 8125, address: '::', protocol: 'udp' }] }),
  resources: { limits: { cpu: '800m', memory: '256Mi' } },
});

/** Its socket is in a network of its own, so only a rule shows it on the node. */
export const hostPortPod = pod(
  'default',
  'web',
  { command: ['sleep', 'infinity'], ports: [{ containerPort: 80, hostPort: HOST_PORT }] },
  { hostNetwork: false },
);

/** A stand-in for node-problem-detector 0.4, which answers `ok` on kube-proxy's port. */
export const problemDetectorPod = pod('kube-system', 'node-problem-detector', {
  command: stranger({ name: 'node-problem-detector', listen: [{ address: '127.0.0.1', port: 10256 }] }),
});

/** The agent with the chart's rights, but under the runtime's AppArmor profile. */
export const confinedAgentPod = pod(
  'default',
  'confined',
  {
    args: ['agent', '--once'],
    securityContext: { runAsUser: 0, capabilities: { drop: ['ALL'], add: ['SYS_PTRACE', 'DAC_READ_SEARCH'] } },
  },
  { hostPID: true, restartPolicy: 'Never' },
);
