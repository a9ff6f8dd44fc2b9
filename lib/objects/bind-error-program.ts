import type { BindError } from '@/lib/model/bind-error';
import type { LogPrefix } from './log-prefix';

/** Sentences and source files that only one program has. They name the program; they never decide what is an error. */
const PROGRAM_BY_WORDING: [program: string, wording: RegExp][] = [
  ['nginx', /(?:bind|listen)\(\) to \S+(?: backlog \d+)? failed \(\d\d: /],
  // Early releases give no check's name, so only the control plane's ports tell that it is kubeadm.
  ['kubeadm', /Port-\d{1,5}\]: Port|^Port (?:6443|23(?:79|80)|1025\d) is in use$/],
  ['haproxy', /cannot (?:bind|create) (?:\w+ )?socket (?:\(.{1,40}\) )?(?:for )?\[/],
  ['envoy', /cannot bind '\S+': /],
  ['dnsmasq', /failed to create listening socket for /],
  ['sshd', /Bind to port \d+ on \S+ failed/],
  ['bird', /\bbird6?: |Socket error: bind: /],
  [
    'kube-proxy',
    /start (?:node |proxier |proxy )?healthz on|starting metrics server failed|(?:nodePort|externalIP) for |failed to start healthcheck|"Healthz server failed"|\b(?:proxier|proxier_health|proxy_health|service_health)\.go:/i,
  ],
  [
    'kubelet',
    /Failed to listen and serve|Starting healthz? server failed|Failed to start healthz server|failed to run Kubelet|\b(?:docker_service|kubelet)\.go:/i,
  ],
  ['node_exporter', /\bnode_exporter\.go:/],
  ['node-problem-detector', /\b(?:node_problem_detector|k8s_exporter)\.go:/],
  ['kube-rbac-proxy', /Failed to listen on (?:in)?secure address/i],
  ['etcd', /\betcdmain\b/],
  ['nginx-ingress-controller', /in use\. Please check the flag --/],
  ['docker-proxy', /starting userland proxy|driver failed programming external connectivity/i],
];

/** Names of what starts a program or relays its output, and not of the program. */
export const LAUNCHER = /^(?:(?:ba|da|z)?sh|env|docker|podman|hyperkube|cloud-init|.*\.sh|.*-wrapper|[\da-f]{12,64})$/;

/** Who logged a line: by the journal's tag, else by its wording, else by a name that the line gives itself. */
export function programOf(prefix: LogPrefix, context: string): Pick<BindError, 'program' | 'programFrom' | 'pid'> {
  const tag = prefix.program?.replace(/^microk8s\.daemon-/, '');
  if (tag && !LAUNCHER.test(tag)) return { program: tag, pid: prefix.pid };
  const pid = prefix.ownPid;
  const worded = PROGRAM_BY_WORDING.find(([, wording]) => wording.test(context))?.[0];
  if (worded) return { program: worded, programFrom: 'wording', pid };
  return prefix.ownName && !LAUNCHER.test(prefix.ownName)
    ? { program: prefix.ownName, programFrom: 'line', pid }
    : { pid };
}
