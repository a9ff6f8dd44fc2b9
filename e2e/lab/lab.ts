import { randomUUID } from 'node:crypto';
import { Bridge, NODE_API_SERVER } from './bridge';
import { startControlPlane, type ControlPlane, type ControlPlaneOptions } from './control-plane';
import { Namespaces } from './namespaces';
import { LabNode, type NodeOptions } from './node';

/** A control plane, and nodes made of namespaces. It takes root on Linux. */
export class Lab {
  private readonly nodes: LabNode[] = [];

  constructor(
    readonly plane: ControlPlane,
    readonly bridge: Bridge,
    readonly kubeProxyKubeconfig: string,
  ) {}

  async addNode(name: string, options: NodeOptions = {}): Promise<LabNode> {
    const node = new LabNode(name, await Namespaces.create(name), this);
    this.nodes.push(node);
    await node.join(options);
    return node;
  }

  async removeNodes() {
    await Promise.all(this.nodes.splice(0).map((node) => node.remove()));
  }

  async stop() {
    await Promise.all(this.nodes.map((node) => node.namespaces.stop()));
    await Promise.all([this.bridge.stop(), this.plane.stop()]);
  }
}

export async function startLab(options: ControlPlaneOptions = {}): Promise<Lab> {
  const kubeProxy = { name: 'system:kube-proxy', token: randomUUID(), groups: ['system:authenticated'] };
  const plane = await startControlPlane({ ...options, users: [kubeProxy, ...(options.users ?? [])] });
  try {
    const kubeconfig = plane.writeKubeconfig({ token: kubeProxy.token, server: NODE_API_SERVER });
    return new Lab(plane, await Bridge.start(plane.port), kubeconfig);
  } catch (error) {
    await plane.stop();
    throw error;
  }
}
