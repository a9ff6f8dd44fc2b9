import { describeObject } from '@/lib/diagnosis/commands';
import { compareSockets, gather, podEvidence, serviceEvidence, socketEvidence } from '@/lib/diagnosis/evidence';
import { compareText, groupsOf } from '@/lib/diagnosis/grouping';
import type { Rule } from '@/lib/diagnosis/leads';
import { isInPod } from '@/lib/diagnosis/pod-identity';
import { KUBE_PROXY, RIGHT, rightTo, standsInFor } from '@/lib/diagnosis/rights';
import { mainOwner, type Scene } from '@/lib/diagnosis/scene';
import type { AllocatedPort } from '@/lib/diagnosis/service-ports';
import { describeHolder, distinctPorts, holderName, listOf, portsPhrase } from '@/lib/diagnosis/wording';
import { podSubject, workloadName } from '@/lib/model/workload';
import { addressesOverlap, isIPv6, isLoopback, isWildcard } from '@/lib/model/address';
import type { Evidence } from '@/lib/model/finding';
import { qualifiedName } from '@/lib/model/names';
import type { Listener, Owner } from '@/lib/model/node-view';
import { portKey } from '@/lib/model/port';

/** A forwarding rule that takes a listener's traffic. */
type Shadow = {
  listener: Listener;
  subject: string;
  via: 'hostPort' | 'NodePort' | 'external IP';
  /** Whose rule it is: for a title, and in full. */
  name: string;
  fullName: string;
  command: string;
  evidence: Evidence;
};

/** These open a socket on a hostPort only to keep others off it, or to forward it. lsof cuts the names to 9. */
const PLACEHOLDER = /^(crio|conmon|kubelet|dockerd|cri-docke.*|docker-pr.*|rootlessk.*|k3s.*)$/;

export const shadowedPort: Rule = (scene, leads) => {
  if (!scene.fresh) return [];
  const shadows: Shadow[] = [];
  for (const listener of scene.view.listeners) {
    // A socket whose owner is unknown may be a placeholder.
    if (!listener.owners.length && !listener.kernel) continue;
    const shadow = hostPortOver(listener, scene) ?? serviceOver(listener, scene);
    if (shadow && !leads.isContested(listener)) shadows.push(shadow);
  }
  shadows.sort((a, b) => compareSockets(a.listener, b.listener));

  return groupsOf(shadows, ({ subject }) => subject).map((group) => {
    const [{ subject, via, name, fullName, command, listener }] = group;
    const listeners = group.map((shadow) => shadow.listener);
    const victims = listOf(listeners.map(holderName), 3);
    const ports = portsPhrase(listeners);
    const component = scene.componentOf(mainOwner(listener));
    const rightful = rightTo(listener, component, scene.catalog) === RIGHT.full;
    return {
      kind: 'shadowed-port',
      severity: 'warning',
      subject,
      holder: holderName(listener),
      component: component?.name,
      ports: distinctPorts(listeners),
      title: `${name}'s ${via} takes ${ports} from ${victims}`,
      summary: `${listOf(listeners.map(describeHolder), 3)} listens on ${ports}, but the ${via} of ${fullName} takes that traffic before it reaches the socket. No bind fails, so neither side logs an error.`,
      remedy: rightful
        ? `Change the ${via} of ${fullName}. Leave ${victims} where it is: the port is its own.`
        : via === 'NodePort'
          ? `Move ${victims} to a port outside the NodePort range, or give ${fullName} another nodePort.`
          : `Change the ${via} of ${fullName}, or move ${victims} to another port if the cluster is meant to have this one.`,
      command,
      evidence: gather(
        listeners.map(socketEvidence),
        group.map(({ evidence }) => evidence),
      ),
    };
  });
};

/** A forwarder's socket is a placeholder, except on a port that it serves in its own right. */
const isPlaceholder = (listener: Listener, forwards: (owner: Owner) => boolean, scene: Scene) =>
  listener.owners.some(
    (owner) => forwards(owner) && rightTo(listener, scene.componentOf(owner), scene.catalog) === RIGHT.none,
  );

function hostPortOver(listener: Listener, scene: Scene): Shadow | undefined {
  const [declared] = scene
    .declaredOn(listener)
    .filter(({ pod, via, hostIP = '::' }) => {
      if (pod.hostNetwork || via !== 'host-port' || listener.owners.some((owner) => isInPod(owner, pod))) return false;
      // Whether a hostPort on every address takes loopback traffic too depends on the network plugin.
      return addressesOverlap(hostIP, listener.address) && !(isWildcard(hostIP) && isLoopback(listener.address));
    })
    .sort((a, b) => compareText(qualifiedName(a.pod), qualifiedName(b.pod)));
  if (!declared || isPlaceholder(listener, ({ name }) => PLACEHOLDER.test(name), scene)) return undefined;
  const { pod, hostIP } = declared;
  return {
    listener,
    subject: `pod ${podSubject(pod)}`,
    via: 'hostPort',
    name: workloadName(pod),
    fullName: `pod ${qualifiedName(pod)}`,
    command: describeObject('pod', pod),
    evidence: podEvidence(pod, `has hostPort ${portKey(declared)}${hostIP ? ` on ${hostIP}` : ''}`),
  };
}

function serviceOver(listener: Listener, scene: Scene): Shadow | undefined {
  const allocated = scene.services.on(listener).find((port) => takesTraffic(port, listener, scene));
  const isProxy = (owner: Owner) => owner.component === KUBE_PROXY || standsInFor(scene.componentOf(owner), KUBE_PROXY);
  if (!allocated || isPlaceholder(listener, isProxy, scene)) return undefined;
  const fullName = `Service ${qualifiedName(allocated.service)}`;
  return {
    listener,
    subject: fullName,
    via: allocated.via === 'node-port' ? 'NodePort' : 'external IP',
    name: fullName,
    fullName,
    command: describeObject('service', allocated.service),
    evidence: serviceEvidence(allocated),
  };
}

function takesTraffic({ via, address, service }: AllocatedPort, listener: Listener, scene: Scene): boolean {
  const { probes, node, addresses } = scene.view;
  const mode = probes?.find(({ path, status }) => path === '/proxyMode' && status === 200)?.text?.trim();
  if (via === 'node-port') return !isLoopback(listener.address) || (mode === 'iptables' && !isIPv6(listener.address));
  if (via === 'health-check' || !address || !addressesOverlap(address, listener.address)) return false;
  // A host-network pod in the Service's namespace is most likely its backend, and gets the traffic either way.
  if (scene.declaredOn(listener).some(({ pod }) => pod.hostNetwork && pod.namespace === service.namespace))
    return false;
  // IPVS puts every Service's address on every node.
  return Boolean(
    address === listener.address ||
    node?.addresses.includes(address) ||
    (mode !== 'ipvs' && addresses?.includes(address)),
  );
}
