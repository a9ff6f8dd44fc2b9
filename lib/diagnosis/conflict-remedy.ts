import { DAEMON_HINTS } from '@/lib/catalog/behaviour/host-programs';
import { KUBE_PROXY } from '@/lib/catalog/behaviour/kube-proxy';
import { alreadyInstalled, KUBEADM } from '@/lib/catalog/behaviour/kubeadm';
import type { Component, ComponentPort } from '@/lib/catalog/component';
import { defaultPort, embeds, requiredPorts, RIGHT, rightTo, standsInFor } from '@/lib/catalog/default-ports';
import { whyFixed } from '@/lib/catalog/fixed-ports';
import type { Ledger } from '@/lib/ledger/ledger';
import type { Held } from '@/lib/ledger/port-use';
import { HOST_PORT_REASON } from '@/lib/model/bind-error';
import { isLoopback, isWildcard } from '@/lib/model/address';
import { ownerName } from '@/lib/model/names';
import { DEFAULT_NODE_PORT_RANGE, inRange, type Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import type { Blocked } from './blocked';
import { programToChange, whatToChange } from './what-to-change';
import { describeOwner, describeUser, paragraph } from './wording';

export type Advice = { move: 'holder' | 'claimant'; remedy: string };

/** Which side should give way, and how. The better right by the catalog wins; between equals, whoever came first. */
export function adviseOn(wanted: Blocked, holder: Held, ledger: Ledger): Advice {
  const { program, port } = wanted;
  const owner = holder.owners[0];
  const holding = ledger.componentOf(owner);
  const wanting = program.unnamed && !program.component ? 'the program that needs it' : programToChange(program);
  // A restart is of this node's pod, and not of its whole workload.
  const restarting = program.podPort ? program.name : wanting;
  const holds = owner ? whatToChange(holder, ledger) : 'the holder';

  if (holder.state) {
    const release = owner
      ? `The port is free once ${ownerName(owner)} closes that connection.`
      : 'The port is free once that connection ends; TIME_WAIT lasts a minute.';
    const reserve = `Add ${port} to the sysctl net.ipv4.ip_local_reserved_ports, or narrow net.ipv4.ip_local_port_range so that it leaves the port out.`;
    return { move: 'holder', remedy: paragraph(reserve, release) };
  }
  const { device } = holder.socket;
  if (device) {
    const remedy = `If ${device} is left over from an earlier network plugin or VPN, delete it with ip link delete, and restart ${restarting}. If it is in use, give ${wanting} another port.`;
    return { move: 'holder', remedy };
  }
  if (owner?.orphan && isSeen(ledger.view)) {
    return {
      move: 'holder',
      remedy: `Stop ${describeOwner(owner)}: it is left over from a container that its pod no longer reports.`,
    };
  }
  if (
    owner &&
    holding &&
    holding === program.component &&
    program.podPort &&
    !owner.podUid &&
    !owner.pod &&
    !holder.likelyPod
  ) {
    const stop = owner.unit
      ? `Disable ${owner.unit} on the host`
      : `Check the cgroup of pid ${owner.pid}, and if it runs on the host, stop it`;
    return {
      move: 'holder',
      remedy: `${stop}, so that ${wanting} can bind. If the host's copy is the one you want, keep the pod off this node instead.`,
    };
  }

  const holderRight = rightTo(wanted, holding, ledger.catalog);
  const [service] = ledger.services.on(wanted).filter(({ via }) => via !== 'external-ip');
  const isNodePort = holderRight === RIGHT.none && (service || inRange(port, DEFAULT_NODE_PORT_RANGE));
  if (owner && isNodePort && program.key !== KUBE_PROXY && ledger.isServiceProxy(owner)) {
    const whose = service ? describeUser(service) : 'a Service';
    const why = `${ownerName(owner)} holds port ${port} because ${service ? '' : 'it is in the NodePort range, so most likely '}${whose} has it as a NodePort${service?.via === 'health-check' ? ' for health checks' : ''}.`;
    return rightTo(wanted, program.component, ledger.catalog) === RIGHT.full
      ? { move: 'holder', remedy: `${why} Give that Service another nodePort.` }
      : {
          move: 'claimant',
          remedy: `${why} Give ${wanting} a port outside the NodePort range, or give that Service another nodePort.`,
        };
  }
  const installed = program.key === KUBEADM && alreadyInstalled(holding, holderRight === RIGHT.full);
  if (installed) return { move: 'claimant', remedy: installed };
  if (holding && embeds(program.component, holding.name)) {
    return {
      move: 'claimant',
      remedy: `${program.name} brings its own ${holding.name}, so this machine has two Kubernetes installations. Run ${program.name} on another machine, unless it is meant to replace the other one.`,
    };
  }
  const holderGivesWay = owner !== undefined && rightOf(wanted, ledger) > holderRight;
  const fixed = whyFixed(wanted, holderGivesWay ? holding : program.component);
  if (fixed) {
    const action = isWildcard(holder.address)
      ? `Bind ${holds} to its own addresses instead of ${holder.address}, and ${wanting} to others`
      : `Bind ${wanting} to addresses other than ${holder.address}, where ${holds} listens`;
    return {
      move: holderGivesWay ? 'holder' : 'claimant',
      remedy: paragraph(
        `${action}, or stop whichever of the two this node does not need.`,
        fixed,
        owner && DAEMON_HINTS.get(owner.name),
      ),
    };
  }
  if (holderGivesWay) {
    const action =
      isWildcard(holder.address) &&
      wanted.sign === 'error' &&
      !isWildcard(wanted.address) &&
      !isLoopback(wanted.address)
        ? `Bind ${holds} to its own addresses instead of ${holder.address}`
        : `Move ${holds} to another port`;
    return {
      move: 'holder',
      remedy: paragraph(
        `${action}${settingOf(holding, wanted)}, or stop it if it is not needed.`,
        DAEMON_HINTS.get(owner.name),
        `Then check that ${restarting} takes port ${port}, and restart it if it does not.`,
      ),
    };
  }
  const staying = owner ? ownerName(owner) : 'the kernel socket';
  if (standsInFor(holding, program.key)) {
    return {
      move: 'claimant',
      remedy: `${staying} already does the job of ${program.name}. Remove ${wanting} from this node, or give it another port${settingOf(program.component, wanted)}.`,
    };
  }
  const podOptions = program.podPort
    ? program.podPort.pod.hostNetwork
      ? ', in its arguments, ports and probes alike, or take it off hostNetwork'
      : ' as its hostPort'
    : wanted.failedBind?.error.reason === HOST_PORT_REASON
      ? ' as its hostPort'
      : '';
  return {
    move: 'claimant',
    remedy: paragraph(
      `Give ${program.unnamed && program.component ? 'the program that logged the error' : wanting} another port${settingOf(program.component, wanted)}${podOptions}.`,
      holderRight === RIGHT.full
        ? `Leave ${staying} where it is: port ${port} is its own.`
        : `${staying} had the port first.`,
      owner && DAEMON_HINTS.get(owner.name),
      holder.socket.kernel &&
        'If it is a tunnel that an earlier network plugin left, find it with ip -details link show, and delete it.',
    ),
  };
}

function rightOf(wanted: Blocked, ledger: Ledger): number {
  const { component } = wanted.program;
  // The API server allocates a Service's ports, and kube-proxy cannot choose others; nor can kubeadm.
  if (component?.name === KUBE_PROXY || wanted.program.key === KUBEADM) return RIGHT.full;
  const floor = component?.expected || wanted.sign === 'peers' ? RIGHT.optional : RIGHT.none;
  return Math.max(floor, rightTo(wanted, component, ledger.catalog));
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
