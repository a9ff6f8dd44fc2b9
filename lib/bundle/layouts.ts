// Where the tools that make support bundles put what Portlight reads. Their other files include saved rules, manifests
// and other namespaces' listings, which would be taken for the node's present state, and so are never read.
import { roleBy, type PathRule, type Role } from './role';

const under = (path: string) => new RegExp(String.raw`^(?<machine>.*?)/(?:${path})$`);
const anywhere = (path: string) => new RegExp(String.raw`/(?:${path})$`);
const NAMESPACE = String.raw`(?<namespace>[a-z\d-]+)`;
const POD = String.raw`(?<name>[a-z\d.-]+)`;

const as =
  (kind: Role['kind'], command?: string): PathRule[1] =>
  ({ machine }) => ({ kind, machine, command });
const podLog: PathRule[1] = ({ namespace, name, previous, machine }) => ({
  kind: 'pod-log',
  pod: { namespace, name: name! },
  previous: Boolean(previous),
  machine,
});
/** sos names a file after its command, with `_` for each space. */
const sosCommand =
  (kind: Role['kind'], unless?: Role['unless']): PathRule[1] =>
  ({ machine, file }) => ({
    kind,
    machine,
    unless,
    command: file!.replaceAll('_', ' '),
  });
const sos = (file: string) => under(`sos_commands/(?:[^/]+/){1,2}(?<file>${file})`);
const KUBECTL = String.raw`(?:[\w.]+[_.])?(?:kubectl|oc)_[^/]*?`;

const SOS: PathRule[] = [
  [anywhere('sos_commands/networking/(?:namespaces/.*|ip_netns_exec_.*)'), as('other-network')],
  [sos('ss_-[a-z]+'), sosCommand('output')],
  [sos('netstat_(?:-[WT]_)?-neopa'), sosCommand('output', 'ss')],
  [
    sos(String.raw`ps_auxf?w+|ip6?tables_-t_nat_-nvL|nft_(?:-a_)?list_ruleset|ip_-s_-d_link|sysctl_-a`),
    sosCommand('output'),
  ],
  [sos('journalctl_[^/]*--boot_-1[^/]*'), as('old')],
  [sos('journalctl_--no-pager[^/]*'), sosCommand('log')],
  [sos('hostname|uname_-a'), as('hostname')],
  [sos(`${KUBECTL}--namespace_${NAMESPACE}_logs_${POD}(?:_-c_[^/]+)?`), podLog],
  [sos(`${KUBECTL}get_(?:[^/]*_)?(?:nodes|pods|services|events)(?:_[^/]*)?`), sosCommand('objects')],
  [sos(`${KUBECTL}describe_(?:node|pod|service)s?_[^/]+`), sosCommand('objects')],
];

const EKS: PathRule[] = [
  [under(String.raw`system/netstat\.txt`), as('output', 'netstat -plant')],
  [under(String.raw`system/ps\.txt`), as('output', 'ps fauxwww')],
  [under(String.raw`networking/iptables-save\.txt`), as('output', 'iptables-save')],
  [under(String.raw`networking/ip6tables-save\.txt`), as('output', 'ip6tables-save')],
  [under(String.raw`sysctls/sysctl_all\.txt`), as('output', 'sysctl --all')],
  [under(String.raw`kernel/uname\.txt`), as('hostname')],
  [under(String.raw`kubelet/kubelet\.log|containerd/containerd-log\.txt|docker/docker\.log`), as('log')],
];

const RUN_HOST = '(?:host-collectors(?:/[^/]+)?)';
const troubleshootHost = (path: string) => new RegExp(`^(?<machine>.*/${RUN_HOST})/(?:${path})$`);

const TROUBLESHOOT: PathRule[] = [
  [anywhere(String.raw`cluster-resources/(?:nodes|(?:pods|services|events)/[a-z\d-]+)\.json`), as('objects')],
  [anywhere(String.raw`pods/logs/${NAMESPACE}/${POD}/[^/]+?(?<previous>-previous)?\.log`), podLog],
  [troubleshootHost(String.raw`(?:journald/|run-host/journalctl)[^/]*\.txt`), as('log')],
  [troubleshootHost(String.raw`run-host/[^/]+-info\.json`), as('command')],
  [troubleshootHost(String.raw`run-host/[^/]+\.txt|system/sysctl\.json`), as('output')],
  [troubleshootHost(String.raw`system/hostos_info\.json`), as('hostname')],
];

const MUST_GATHER: PathRule[] = [
  [anywhere(String.raw`cluster-scoped-resources/core/nodes(?:/[^/]+)?\.yaml`), as('objects')],
  [anywhere(String.raw`namespaces/[^/]+/(?:core/(?:pods|services|events)|pods/[^/]+/[^/]+)\.yaml`), as('objects')],
  [anywhere(String.raw`namespaces/${NAMESPACE}/pods/${POD}/.*/logs/(?:current|(?<previous>previous))\.log`), podLog],
  [anywhere(String.raw`host_service_logs/[^/]+/[^/]+_service\.log`), as('log')],
  [/^(?<machine>.*\/nodes\/[^/]+)\/[^/]+_logs_kubelet(?:\.gz)?$/, as('log')],
];

const CLUSTER_INFO_DUMP: PathRule[] = [
  [anywhere(String.raw`(?:nodes|pods|services|events)\.(?:json|yaml)`), as('objects')],
  [anywhere(String.raw`(?:daemonsets|deployments|replicasets|replication-controllers)\.(?:json|yaml)`), as('other')],
  [anywhere(String.raw`${NAMESPACE}/${POD}/logs\.txt`), podLog],
];

/** A node's own files, which sos and the EKS collector copy, and which people copy too. */
const NODE_FILES: PathRule[] = [
  [under(String.raw`var[/_]log/(?:pods/)?${NAMESPACE}_${POD}_[\da-f-]{32,36}/[^/]+/\d+\.log`), podLog],
  [under(String.raw`var[/_]log/(?:containers/)?${POD}_${NAMESPACE}_[^/]+-[\da-f]{64}\.log`), podLog],
  [under('var[/_]log/(?:messages|syslog)'), as('log')],
  [under('proc/sys/kernel/hostname'), as('hostname')],
  [under('proc/sys/net/ipv4/ip_local_(?:port_range|reserved_ports)'), as('output')],
];

const RULES = [...SOS, ...EKS, ...TROUBLESHOOT, ...MUST_GATHER, ...CLUSTER_INFO_DUMP, ...NODE_FILES];

/** The role of a file that stands where one of the tools puts it. */
export const roleInLayout = (name: string) => roleBy(RULES, name);

const ROOTS = [
  /^(.*?)\/sos_commands\//,
  /^(.*\/sosreport-[^/]+(?<!\.tar|\.[gx]z))\//,
  /^(.*?)\/(?:system\/(?:instance-id|script-params)\.txt$|sysctls\/sysctl_all\.txt$|var_log\/)/,
  /^(.*?)\/(?:cluster-resources|host-collectors|cluster-scoped-resources|host_service_logs)\//,
  /^(.*?)\/namespaces\/[^/]+\/(?:core|pods)\//,
];

/** The folder that one of the tools made, if this file shows it. */
export const layoutRootOf = (name: string) => ROOTS.map((pattern) => pattern.exec(name)?.[1]).find(Boolean);
