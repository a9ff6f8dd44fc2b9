import type { Component, ComponentPort } from '@/lib/catalog/component';
import { isLoopback, isWildcard } from '@/lib/model/address';
import type { Port } from '@/lib/model/port';
import { ownerName } from '@/lib/model/names';
import { describeClaimant } from './claimant';
import type { Claim } from './claims';
import { defaultPort, embeds, KUBE_PROXY, requiredPorts, RIGHT, rightTo, standsInFor } from './rights';
import { mainOwner, type Holder, type Scene } from './scene';
import { describeOwner, paragraph } from './wording';

/** Its preflight check binds the ports of the components that it is about to start. */
const KUBEADM = 'kubeadm';

export type Advice = { move: 'holder' | 'claimant'; remedy: string };

/** Host daemons that often sit on a port that a cluster add-on wants, by their 15-character names. */
const DAEMON_HINTS = new Map([
  ['dnsmasq', 'In its configuration, set bind-interfaces and a listen-address.'],
  ['systemd-resolve', 'DNSStubListener=no in resolved.conf turns its listener off.'],
]);

/** Which side should give way, and how. The better right by the catalog wins; between equals, whoever came first. */
export function adviseOn(claim: Claim, holder: Holder, scene: Scene): Advice {
  const { claimant, port } = claim;
  const owner = mainOwner(holder);
  const rival = scene.componentOf(owner);
  const wanting = describeClaimant(claimant);

  if (holder.state) {
    const release = owner
      ? `The port is free once ${ownerName(owner)} closes that connection.`
      : 'The port is free once that connection ends; TIME_WAIT lasts a minute.';
    const reserve = `Add ${port} to the sysctl net.ipv4.ip_local_reserved_ports, or narrow net.ipv4.ip_local_port_range so that it leaves the port out.`;
    return { move: 'holder', remedy: paragraph(reserve, release) };
  }
  if (owner?.orphan && scene.fresh) {
    return {
      move: 'holder',
      remedy: `Stop ${describeOwner(owner)}: it is left over from a container that its pod no longer reports.`,
    };
  }
  if (owner && rival && rival === claimant.component && claimant.need && !owner.podUid && !owner.pod) {
    const stop = owner.unit
      ? `Disable ${owner.unit} on the host`
      : `Check the cgroup of pid ${owner.pid}, and if it runs on the host, stop it`;
    return {
      move: 'holder',
      remedy: `${stop}, so that ${wanting} can bind. If the host's copy is the one you want, keep the pod off this node instead.`,
    };
  }

  const holderRight = rightTo(claim, rival, scene.catalog);
  // Older control planes have other default ports than the catalog's.
  const isKubernetes = holderRight === RIGHT.full || rival?.name.startsWith('kube-');
  if (claimant.key === KUBEADM && isKubernetes) {
    return {
      move: 'claimant',
      remedy: `${rival?.name} already runs here, so this machine is or was part of a cluster. Do not run kubeadm on it again, unless you mean to remove that installation first (kubeadm reset, if kubeadm made it).`,
    };
  }
  if (rival && embeds(claimant.component, rival.name)) {
    return {
      move: 'claimant',
      remedy: `${claimant.name} brings its own ${rival.name}, so this machine has two Kubernetes installations. Run ${claimant.name} on another machine, unless it is meant to replace the other one.`,
    };
  }
  if (owner && claimantRight(claim, scene) > holderRight) {
    const action =
      isWildcard(holder.address) && claim.address && !isWildcard(claim.address) && !isLoopback(claim.address)
        ? `Bind ${describeOwner(owner)} to its own addresses instead of ${holder.address}`
        : `Move ${describeOwner(owner)} to another port`;
    return {
      move: 'holder',
      remedy: paragraph(
        `${action}${settingOf(rival, claim)}, or stop it if it is not needed.`,
        DAEMON_HINTS.get(owner.name),
        `Then check that ${wanting} takes port ${port}, and restart it if it does not.`,
      ),
    };
  }
  const staying = owner ? ownerName(owner) : 'the kernel socket';
  if (standsInFor(rival, claimant.key)) {
    return {
      move: 'claimant',
      remedy: `${staying} already does the job of ${claimant.name}. Remove ${wanting} from this node, or give it another port${settingOf(claimant.component, claim)}.`,
    };
  }
  const podOptions = claimant.need
    ? claimant.need.pod.hostNetwork
      ? ', in its arguments, ports and probes alike, or take it off hostNetwork'
      : ' as its hostPort'
    : '';
  return {
    move: 'claimant',
    remedy: paragraph(
      `Give ${claimant.unnamed ? 'the program that logged the error' : wanting} another port${settingOf(claimant.component, claim)}${podOptions}.`,
      holderRight === RIGHT.full
        ? `Leave ${staying} where it is: port ${port} is its own.`
        : `${staying} had the port first.`,
      owner && DAEMON_HINTS.get(owner.name),
    ),
  };
}

function claimantRight(claim: Claim, scene: Scene): number {
  const { component } = claim.claimant;
  // The API server allocates a Service's ports, and kube-proxy cannot choose others; nor can kubeadm.
  if (component?.name === KUBE_PROXY || claim.claimant.key === KUBEADM) return RIGHT.full;
  const floor = component?.expected || claim.source === 'peers' ? RIGHT.optional : RIGHT.none;
  return Math.max(floor, rightTo(claim, component, scene.catalog));
}

function settingOf(component: Component | undefined, port: Port): string {
  const { setting } = defaultPort(component, port) ?? (component && movedPort(component)) ?? {};
  return setting ? ` (${setting})` : '';
}

/** Which default a port with another number stands for, where there is little doubt. */
function movedPort(component: Component): ComponentPort | undefined {
  const required = requiredPorts(component);
  const candidates = required.length ? required : component.ports;
  const isClear =
    component.ports.every(({ setting }) => setting) && new Set(candidates.map(({ setting }) => setting)).size === 1;
  return isClear ? candidates[0] : undefined;
}
