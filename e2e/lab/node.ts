import type { KubeObject } from './admin-client';
import { NODE_API_SERVER, type Bridge } from './bridge';
import { BRIDGE_ADDRESS, NAMESPACE, type ControlPlane } from './control-plane';
import { startKubeProxy, type KubeProxyOptions } from './kube-proxy';
import type { Namespaces, StartOptions } from './namespaces';
import { hostNetworkPod, nodeObject, podCgroup, type NodeDescription, type PodDescription } from './objects';
import { PORTLIGHT } from './root';
import type { Rule, ServiceAccount } from './service-account';
import { startStranger, type Stranger } from './stranger';
import { tool } from './tools';

export const AGENT_RULES: Rule[] = [
  { apiGroups: ['portlight.dev'], resources: ['sockettables'], verbs: ['get', 'create', 'patch'] },
  { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['get', 'create', 'patch'] },
  { apiGroups: [''], resources: ['nodes'], verbs: ['get'] },
];

export type NodeOptions = NodeDescription & {
  /** The text of its /etc/hosts. */
  hosts?: string;
  /** With false, not even loopback has an IPv6 address. */
  ipv6?: boolean;
};

export type Surroundings = { plane: ControlPlane; bridge: Bridge; kubeProxyKubeconfig: string };

const CONFIGURE = `set -e
  ip=$1
  [ "$3" = true ] || echo 1 > /proc/sys/net/ipv6/conf/all/disable_ipv6
  # A link-local address would appear only after a while, as a change that no test asked for.
  [ "$3" = false ] || "$ip" link set eth0 addrgenmode none
  "$ip" link set lo up
  "$ip" link set eth0 up
  "$ip" address add "$2/16" dev eth0
  "$ip" route add default via ${BRIDGE_ADDRESS}`;

/** A Node object and the namespaces that stand for its machine. It runs nothing until told to. */
export class LabNode {
  address!: string;
  object!: KubeObject;
  /** `grant([])` withdraws the agent's rights, and `grant(AGENT_RULES)` gives them back. */
  agentAccount!: ServiceAccount;
  agentKubeconfig!: string;

  constructor(
    readonly name: string,
    readonly namespaces: Namespaces,
    private readonly lab: Surroundings,
  ) {}

  async join({ hosts = '127.0.0.1 localhost\n::1 localhost\n', ipv6 = true, ...description }: NodeOptions) {
    const { plane, bridge } = this.lab;
    this.address = await bridge.plug(this.namespaces.hostPid);
    await this.run(['sh', '-c', CONFIGURE, 'sh', tool('ip'), this.address, String(ipv6)]);
    await this.write('/etc/hosts', hosts);
    this.object = await plane.api.apply(nodeObject(this.name, this.address, description));
    this.agentAccount = await plane.serviceAccount(`agent-${this.name}`, AGENT_RULES);
    this.agentKubeconfig = plane.writeKubeconfig({ token: this.agentAccount.token, server: NODE_API_SERVER });
  }

  /** Runs a short command on the node and gives its stdout. */
  run(command: string[]) {
    return this.namespaces.run(command);
  }

  /** Only /etc/hosts, /run and /proc/sys/net are the node's own; every other file is the host's. */
  async write(path: '/etc/hosts' | `/run/${string}` | `/proc/sys/net/${string}`, text: string) {
    await this.run(['sh', '-c', 'printf %s "$2" > "$1"', 'sh', path, text]);
  }

  start(command: string[], options?: StartOptions) {
    return this.namespaces.start(command, options);
  }

  /** The built agent, at a test's pace unless `flags` say otherwise. */
  startAgent(flags: string[] = [], options?: StartOptions) {
    const identity = ['--kubeconfig', this.agentKubeconfig, '--node-name', this.name, '--namespace', NAMESPACE];
    const pace = ['--interval', '500ms', '--heartbeat', '1s'];
    return this.start([process.execPath, PORTLIGHT, 'agent', ...identity, ...pace, ...flags], options);
  }

  startKubeProxy(options: KubeProxyOptions = {}) {
    return startKubeProxy(this.namespaces, { name: this.name, kubeconfig: this.lab.kubeProxyKubeconfig }, options);
  }

  startStranger(stranger: Stranger) {
    return startStranger(this.namespaces, stranger, this.lab.plane.certificateFile);
  }

  /** Creates or updates a host-network Pod on this node, and gives the cgroup for its container's processes. */
  async applyPod(description: Omit<PodDescription, 'node'>): Promise<string> {
    const pod = { ...description, node: this.name };
    const { metadata } = await this.lab.plane.api.apply(hostNetworkPod(pod));
    return podCgroup(pod, metadata.uid!);
  }

  /** Ends its processes and deletes its objects, as the garbage collector would once the Node is gone. */
  async remove() {
    await this.namespaces.stop();
    const paths = [
      '/api/v1/nodes',
      '/apis/portlight.dev/v1alpha1/sockettables',
      `/apis/coordination.k8s.io/v1/namespaces/${NAMESPACE}/leases`,
    ];
    for (const path of paths) {
      await this.lab.plane.api.delete(`${path}/${this.name}`).catch((error) => {
        if (error.status !== 404) throw error;
      });
    }
  }
}
